//# allFunctionsCalledOnLoad
import{a}from"./chunk.js";import"./chunk-26.js";import"/assets/chunk-28.js";import"/assets/chunk-39.js";import"/assets/chunk-40.js";import"/assets/chunk-42.js";import"/assets/chunk-43.js";export{a as PausedExtensions};
