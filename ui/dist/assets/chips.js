//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-27.js";import"./chunk-28.js";import"./chunk-29.js";import"../0/app.js";export{o as Chips};
