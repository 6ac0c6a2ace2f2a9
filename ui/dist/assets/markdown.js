//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-53.js";import"./chunk-54.js";import"./chunk-55.js";import"./chunk-62.js";import"../0/app.js";export{o as Markdown};
