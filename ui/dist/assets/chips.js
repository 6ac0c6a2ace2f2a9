//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-18.js";import"./chunk-27.js";import"./chunk-32.js";import"../0/app.js";export{o as Chips};
