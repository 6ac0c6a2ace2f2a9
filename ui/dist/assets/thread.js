//# allFunctionsCalledOnLoad
import{d as o,e as r,f as m}from"./chunk-43.js";import"./chunk-44.js";import"./chunk-45.js";import"../0/app.js";export{m as Addressed,o as ThreadCard,r as authorOf};
