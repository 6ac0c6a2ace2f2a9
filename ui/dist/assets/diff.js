//# allFunctionsCalledOnLoad
import{a as e}from"./chunk-3.js";import"/assets/chunk-8.js";import{c as t}from"/assets/chunk-19.js";import"/assets/chunk-20.js";import"/assets/chunk-24.js";import{i}from"/assets/chunk-25.js";function n({node:f}){return t(!0),f.diff!==void 0?i(e,{unified:f.diff}):i(e,{path:f.path??"",oldText:f.old,newText:f.new??""})}export{n as DiffView};
