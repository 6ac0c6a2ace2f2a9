//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-13.js";import"./chunk-47.js";import"./chunk-48.js";import"./chunk-49.js";import"./chunk-50.js";import"./chunk-59.js";import"../0/app.js";export{o as FrameTools};
