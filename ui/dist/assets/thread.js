//# allFunctionsCalledOnLoad
import{d as o,e as r,f as m}from"./chunk-58.js";import"./chunk-59.js";import"./chunk-60.js";import"../0/app.js";export{m as Addressed,o as ThreadCard,r as authorOf};
