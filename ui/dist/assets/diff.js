//# allFunctionsCalledOnLoad
import{a as e}from"./chunk-4.js";import"/assets/chunk-9.js";import{b as t}from"/assets/chunk-17.js";import"/assets/chunk-19.js";import"/assets/chunk-22.js";import"/assets/chunk-27.js";import{i}from"/assets/chunk-28.js";function n({node:f}){return t(!0),f.diff!==void 0?i(e,{unified:f.diff}):i(e,{path:f.path??"",oldText:f.old,newText:f.new??""})}export{n as DiffView};
