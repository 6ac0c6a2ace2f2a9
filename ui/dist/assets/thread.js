//# allFunctionsCalledOnLoad
import{d as o,e as r}from"./chunk-24.js";import"./chunk-25.js";import"./chunk-31.js";import"../0/app.js";export{r as Addressed,o as ThreadCard};
