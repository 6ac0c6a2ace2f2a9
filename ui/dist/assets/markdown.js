//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-32.js";import"../0/app.js";export{o as Markdown};
