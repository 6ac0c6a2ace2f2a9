//# allFunctionsCalledOnLoad
import{b as e,c as r,d as t,e as o}from"./chunk-39.js";import"../0/app.js";export{o as Virtualizer,t as elementScroll,r as observeElementOffset,e as observeElementRect};
