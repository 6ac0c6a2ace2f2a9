//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-24.js";import"/assets/chunk-25.js";import"/assets/chunk-26.js";import"/assets/chunk-27.js";import"/assets/chunk-28.js";import"/assets/chunk-32.js";import"/assets/chunk-33.js";import"/assets/chunk-34.js";import"/assets/chunk-40.js";import"/assets/chunk-41.js";export{a as Markdown};
