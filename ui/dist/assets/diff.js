//# allFunctionsCalledOnLoad
import{a as e}from"./chunk-5.js";import"/assets/chunk-10.js";import{b as t}from"/assets/chunk-20.js";import"/assets/chunk-24.js";import"/assets/chunk-29.js";import{i}from"/assets/chunk-30.js";function n({node:f}){return t(!0),f.diff!==void 0?i(e,{unified:f.diff}):i(e,{path:f.path??"",oldText:f.old,newText:f.new??""})}export{n as DiffView};
