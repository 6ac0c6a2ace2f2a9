//# allFunctionsCalledOnLoad
import{i as a}from"./chunk-22.js";var{hljs:p}=await import("/assets/hljs.js"),d=1e5;function h(o,l){if(o.length>d||!p.getLanguage(l))return;let r=document.createElement("template");r.innerHTML=p.highlight(o,{language:l,ignoreIllegals:!0}).value.replaceAll("\r","&#13;");let t=[[]],i=document.createTreeWalker(r.content,NodeFilter.SHOW_TEXT);for(let e=i.nextNode();e;e=i.nextNode()){let s=e.parentElement?.className;for(let[c,n]of e.data.split(`
`).entries())c>0&&t.push([]),n&&t.at(-1)?.push(s?a("span",{class:s,children:n}):n)}return t}export{h as highlight};
