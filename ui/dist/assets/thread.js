//# allFunctionsCalledOnLoad
import{d as o,e as r}from"./chunk-15.js";import"./chunk-16.js";import"./chunk-17.js";import"../0/app.js";export{r as Addressed,o as ThreadCard};
