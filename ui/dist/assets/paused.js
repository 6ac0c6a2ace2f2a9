//# allFunctionsCalledOnLoad
import{a}from"./chunk-2.js";import"./chunk-6.js";import"/assets/chunk-8.js";import"/assets/chunk-26.js";import"/assets/chunk-27.js";import"/assets/chunk-28.js";import"/assets/chunk-29.js";import"/assets/chunk-30.js";export{a as PausedExtensions};
