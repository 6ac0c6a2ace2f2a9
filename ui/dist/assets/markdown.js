//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-50.js";import"./chunk-51.js";import"./chunk-52.js";import"./chunk-59.js";import"../0/app.js";export{o as Markdown};
