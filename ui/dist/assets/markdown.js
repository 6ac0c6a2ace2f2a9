//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-14.js";import"/assets/chunk-15.js";import"/assets/chunk-16.js";import"/assets/chunk-31.js";import"/assets/chunk-32.js";import"/assets/chunk-33.js";import"/assets/chunk-34.js";import"/assets/chunk-36.js";import"/assets/chunk-37.js";import"/assets/chunk-38.js";export{a as Markdown};
