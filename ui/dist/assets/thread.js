//# allFunctionsCalledOnLoad
import{d as o,e as r,f as m}from"./chunk-44.js";import"./chunk-45.js";import"./chunk-46.js";import"../0/app.js";export{m as Addressed,o as ThreadCard,r as authorOf};
