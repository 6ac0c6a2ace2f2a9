//# allFunctionsCalledOnLoad
import{a}from"./chunk-2.js";import"./chunk-7.js";import"/assets/chunk-9.js";import"/assets/chunk-32.js";import"/assets/chunk-35.js";import"/assets/chunk-36.js";import"/assets/chunk-37.js";import"/assets/chunk-38.js";export{a as PausedExtensions};
