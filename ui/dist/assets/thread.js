//# allFunctionsCalledOnLoad
import{d as o,e as r}from"./chunk-28.js";import"./chunk-29.js";import"./chunk-30.js";import"../0/app.js";export{r as Addressed,o as ThreadCard};
