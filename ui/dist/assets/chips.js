//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-24.js";import"./chunk-32.js";import"./chunk-35.js";import"../0/app.js";export{o as Chips};
