//# allFunctionsCalledOnLoad
import{b as e,c as r,d as t,e as l}from"./chunk-39.js";export{l as Virtualizer,t as elementScroll,r as observeElementOffset,e as observeElementRect};
