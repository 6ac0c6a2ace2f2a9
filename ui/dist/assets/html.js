//# allFunctionsCalledOnLoad
import{a as o,b as r,c as m}from"./chunk-8.js";import"./chunk-9.js";import"./chunk-10.js";import"./chunk-17.js";import"./chunk-45.js";import"../0/app.js";export{r as Html,o as RelayDocument,m as Sandbox};
