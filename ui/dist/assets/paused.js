//# allFunctionsCalledOnLoad
import{a}from"./chunk-2.js";import"./chunk-3.js";import"/assets/chunk-16.js";import"/assets/chunk-32.js";import"/assets/chunk-48.js";import"/assets/chunk-50.js";import"/assets/chunk-53.js";import"/assets/chunk-55.js";import"/assets/chunk-56.js";export{a as PausedExtensions};
