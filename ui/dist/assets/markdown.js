//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-24.js";import"/assets/chunk-25.js";import"/assets/chunk-26.js";import"/assets/chunk-27.js";import"/assets/chunk-32.js";import"/assets/chunk-42.js";import"/assets/chunk-43.js";import"/assets/chunk-48.js";import"/assets/chunk-49.js";import"/assets/chunk-50.js";import"/assets/chunk-51.js";import"/assets/chunk-52.js";export{a as Markdown};
