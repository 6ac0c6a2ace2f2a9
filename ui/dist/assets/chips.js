//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-13.js";import"./chunk-21.js";import"./chunk-26.js";import"../0/app.js";export{o as Chips};
