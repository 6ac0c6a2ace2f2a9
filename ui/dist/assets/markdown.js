//# allFunctionsCalledOnLoad
import{b as a,c as b,d as c,e as d}from"./chunk-6.js";import"/assets/chunk-7.js";import"/assets/chunk-22.js";import"/assets/chunk-23.js";export{a as Markdown,d as drawToken,c as levelHeadings,b as orPlain};
