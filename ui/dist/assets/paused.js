//# allFunctionsCalledOnLoad
import{a}from"./chunk-2.js";import"./chunk-3.js";import"/assets/chunk-16.js";import"/assets/chunk-30.js";import"/assets/chunk-46.js";import"/assets/chunk-48.js";import"/assets/chunk-51.js";import"/assets/chunk-53.js";import"/assets/chunk-54.js";export{a as PausedExtensions};
