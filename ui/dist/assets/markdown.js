//# allFunctionsCalledOnLoad
import{b as a,c as b,d as c,e as d}from"./chunk-7.js";import"/assets/chunk-8.js";import"/assets/chunk-24.js";import"/assets/chunk-25.js";export{a as Markdown,d as drawToken,c as levelHeadings,b as orPlain};
