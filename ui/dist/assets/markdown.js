//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-51.js";import"./chunk-52.js";import"./chunk-53.js";import"./chunk-60.js";import"../0/app.js";export{o as Markdown};
