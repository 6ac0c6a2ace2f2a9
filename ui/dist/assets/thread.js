//# allFunctionsCalledOnLoad
import{d as o,e as r}from"./chunk-39.js";import"./chunk-40.js";import"./chunk-41.js";import"../0/app.js";export{r as Addressed,o as ThreadCard};
