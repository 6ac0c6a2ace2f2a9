//# allFunctionsCalledOnLoad
import{a as o}from"./chunk.js";import"./chunk-40.js";import"../0/app.js";export{o as PausedExtensions};
