//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-35.js";import"./chunk-36.js";import"./chunk-37.js";import"../0/app.js";export{o as Chips};
