//# allFunctionsCalledOnLoad
import{a}from"./chunk.js";import"./chunk-2.js";import"/assets/chunk-14.js";import"/assets/chunk-28.js";import"/assets/chunk-44.js";import"/assets/chunk-46.js";import"/assets/chunk-49.js";import"/assets/chunk-51.js";import"/assets/chunk-52.js";export{a as PausedExtensions};
