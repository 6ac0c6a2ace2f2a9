//# allFunctionsCalledOnLoad
import{a}from"./chunk-3.js";import"./chunk-20.js";import"/assets/chunk-22.js";import"/assets/chunk-36.js";import"/assets/chunk-37.js";import"/assets/chunk-39.js";import"/assets/chunk-40.js";export{a as PausedExtensions};
