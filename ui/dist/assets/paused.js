//# allFunctionsCalledOnLoad
import{a}from"./chunk-3.js";import"./chunk-21.js";import"/assets/chunk-23.js";import"/assets/chunk-37.js";import"/assets/chunk-38.js";import"/assets/chunk-40.js";import"/assets/chunk-41.js";export{a as PausedExtensions};
