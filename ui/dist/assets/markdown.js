//# allFunctionsCalledOnLoad
import{d as o}from"./chunk-35.js";import"../0/app.js";export{o as Markdown};
