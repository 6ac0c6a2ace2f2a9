//# allFunctionsCalledOnLoad
import{b as a,c as b,d as c,e as d}from"./chunk-10.js";import"./chunk-11.js";import"/assets/chunk-12.js";import"/assets/chunk-13.js";import"/assets/chunk-25.js";import"/assets/chunk-37.js";import"/assets/chunk-38.js";export{a as Markdown,d as drawToken,c as levelHeadings,b as orPlain};
