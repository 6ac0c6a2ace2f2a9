//# allFunctionsCalledOnLoad
import{b as a,c as b,d as c,e as d}from"./chunk-5.js";import"./chunk-6.js";import"./chunk-21.js";import"./chunk-22.js";export{a as Markdown,d as drawToken,c as levelHeadings,b as orPlain};
