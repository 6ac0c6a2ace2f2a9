//# allFunctionsCalledOnLoad
import{a}from"./chunk.js";import"./chunk-11.js";import"/assets/chunk-13.js";import"/assets/chunk-23.js";import"/assets/chunk-36.js";import"/assets/chunk-37.js";import"/assets/chunk-38.js";import"/assets/chunk-39.js";export{a as PausedExtensions};
