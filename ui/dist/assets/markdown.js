import{a,b,c,d}from"./chunk-4.js";import"./chunk-16.js";import"./chunk-18.js";import"./chunk-19.js";export{a as Markdown,d as drawToken,c as levelHeadings,b as lex};
