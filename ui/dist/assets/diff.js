//# allFunctionsCalledOnLoad
import{a as e}from"./chunk-3.js";import"/assets/chunk-7.js";import{c as t}from"/assets/chunk-17.js";import"/assets/chunk-18.js";import"/assets/chunk-22.js";import{i}from"/assets/chunk-23.js";function n({node:f}){return t(!0),f.diff!==void 0?i(e,{unified:f.diff}):i(e,{path:f.path??"",oldText:f.old,newText:f.new??""})}export{n as DiffView};
