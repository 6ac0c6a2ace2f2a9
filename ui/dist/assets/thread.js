//# allFunctionsCalledOnLoad
import{d as o,e as r}from"./chunk-32.js";import"./chunk-33.js";import"./chunk-34.js";import"../0/app.js";export{r as Addressed,o as ThreadCard};
