//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-16.js";import"./chunk-23.js";import"./chunk-24.js";import"../0/app.js";export{o as Chips};
