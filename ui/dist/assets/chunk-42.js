//# allFunctionsCalledOnLoad
import{i as l}from"../0/chunk-56.js";var r=/[\s\S]{1,10000}$|[\s\S]{0,10000}\n|[\s\S]{1,10000}[\udc00-\udfff]?/g;function s(o){return o.length<=1e5?o:o.match(r)?.map(e=>l("span",{class:"text-piece",style:{"--lines":e.split(`
`).length-1||1},children:e}))}export{s as a};
