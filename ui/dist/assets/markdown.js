//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-38.js";import"./chunk-39.js";import"./chunk-40.js";import"./chunk-47.js";import"../0/app.js";export{o as Markdown};
