//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-26.js";import"/assets/chunk-27.js";import"/assets/chunk-28.js";import"/assets/chunk-29.js";import"/assets/chunk-30.js";import"/assets/chunk-34.js";import"/assets/chunk-35.js";import"/assets/chunk-36.js";import"/assets/chunk-42.js";import"/assets/chunk-43.js";export{a as Markdown};
