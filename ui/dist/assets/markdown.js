//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-39.js";import"./chunk-40.js";import"./chunk-41.js";import"./chunk-48.js";import"../0/app.js";export{o as Markdown};
