//# allFunctionsCalledOnLoad
import{d as o,e as r,f as m}from"./chunk-49.js";import"./chunk-50.js";import"./chunk-51.js";import"../0/app.js";export{m as Addressed,o as ThreadCard,r as authorOf};
