//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-26.js";import"/assets/chunk-27.js";import"/assets/chunk-28.js";import"/assets/chunk-29.js";import"/assets/chunk-36.js";import"/assets/chunk-42.js";import"/assets/chunk-47.js";import"/assets/chunk-52.js";import"/assets/chunk-53.js";import"/assets/chunk-54.js";import"/assets/chunk-55.js";import"/assets/chunk-56.js";export{a as Markdown};
