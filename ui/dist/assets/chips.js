//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-28.js";import"./chunk-29.js";import"./chunk-30.js";import"../0/app.js";export{o as Chips};
