//# allFunctionsCalledOnLoad
import{a as o,b as r,c as m}from"./chunk-12.js";import"./chunk-14.js";import"./chunk-20.js";import"./chunk-21.js";import"./chunk-22.js";import"./chunk-23.js";import"./chunk-48.js";import"../0/app.js";export{r as Html,o as RelayDocument,m as Sandbox};
