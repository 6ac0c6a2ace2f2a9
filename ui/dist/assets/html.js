//# allFunctionsCalledOnLoad
import{a as o,b as r,c as m}from"./chunk-9.js";import"./chunk-10.js";import"./chunk-11.js";import"./chunk-18.js";import"./chunk-46.js";import"../0/app.js";export{r as Html,o as RelayDocument,m as Sandbox};
