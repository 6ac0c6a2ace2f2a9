//# allFunctionsCalledOnLoad
import{b as a,c as b,d as c,e as d}from"./chunk-9.js";import"/assets/chunk-10.js";import"/assets/chunk-29.js";import"/assets/chunk-30.js";export{a as Markdown,d as drawToken,c as levelHeadings,b as orPlain};
