//# allFunctionsCalledOnLoad
import{d as o,e as r}from"./chunk-35.js";import"./chunk-36.js";import"./chunk-37.js";import"../0/app.js";export{r as Addressed,o as ThreadCard};
