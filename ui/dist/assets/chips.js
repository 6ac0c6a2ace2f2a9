//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-19.js";import"./chunk-28.js";import"./chunk-33.js";import"../0/app.js";export{o as Chips};
