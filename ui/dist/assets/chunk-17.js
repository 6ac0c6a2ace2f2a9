//# allFunctionsCalledOnLoad
import{a as o}from"../0/chunk-51.js";import{i as e}from"../0/chunk-56.js";function t({title:l,late:r,children:n}){return e("div",{class:r?"placeholder placeholder-late":"placeholder",children:[e(o,{name:"easel",size:36}),e("h2",{children:l}),e("p",{children:n})]})}export{t as a};
