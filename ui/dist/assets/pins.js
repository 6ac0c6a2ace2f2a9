//# allFunctionsCalledOnLoad
import{a as o}from"./chunk-11.js";import"./chunk-46.js";import"./chunk-47.js";import"./chunk-48.js";import"./chunk-49.js";import"./chunk-58.js";import"../0/app.js";export{o as FramePins};
