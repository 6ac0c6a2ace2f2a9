//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-26.js";import"/assets/chunk-27.js";import"/assets/chunk-28.js";import"/assets/chunk-29.js";import"/assets/chunk-34.js";import"/assets/chunk-44.js";import"/assets/chunk-45.js";import"/assets/chunk-50.js";import"/assets/chunk-51.js";import"/assets/chunk-52.js";import"/assets/chunk-53.js";import"/assets/chunk-54.js";export{a as Markdown};
