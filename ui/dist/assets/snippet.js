//# allFunctionsCalledOnLoad
import{a as r}from"./chunk-7.js";import"./chunk-37.js";import"./chunk-38.js";import"./chunk-40.js";import{A as o,ca as e}from"../0/app.js";function m({node:{key:n,content:t,language:i=""}}){return o("div",{class:"code","data-key":n,dir:"ltr",children:[o(r,{text:t.replace(/\r?\n$/,""),language:i,firstLine:1,bare:!0}),o(e,{text:t,what:"code"})]})}export{m as Snippet};
