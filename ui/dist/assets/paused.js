//# allFunctionsCalledOnLoad
import{a}from"./chunk.js";import"./chunk-11.js";import"/assets/chunk-13.js";import"/assets/chunk-22.js";import"/assets/chunk-35.js";import"/assets/chunk-36.js";import"/assets/chunk-37.js";import"/assets/chunk-38.js";export{a as PausedExtensions};
