//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-18.js";import"./chunk-25.js";import"./chunk-28.js";import"../0/app.js";export{o as Chips};
