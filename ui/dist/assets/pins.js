//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-15.js";import"./chunk-49.js";import"./chunk-50.js";import"./chunk-51.js";import"./chunk-52.js";import"./chunk-61.js";import"../0/app.js";export{o as FramePins};
