//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-29.js";import"/assets/chunk-30.js";import"/assets/chunk-31.js";import"/assets/chunk-32.js";import"/assets/chunk-33.js";import"/assets/chunk-34.js";import"/assets/chunk-35.js";import"/assets/chunk-36.js";import"/assets/chunk-42.js";import"/assets/chunk-43.js";export{a as Markdown};
