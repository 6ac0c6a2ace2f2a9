//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-2.js";import"./chunk-31.js";import"../0/app.js";export{o as PausedExtensions};
