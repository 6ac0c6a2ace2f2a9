//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-44.js";import"./chunk-45.js";import"./chunk-46.js";import"./chunk-53.js";import"../0/app.js";export{o as Markdown};
