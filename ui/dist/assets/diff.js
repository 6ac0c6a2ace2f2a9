//# allFunctionsCalledOnLoad
import{a as e}from"./chunk-10.js";import"/assets/chunk-16.js";import{b as t}from"/assets/chunk-30.js";import"/assets/chunk-31.js";import"/assets/chunk-34.js";import"/assets/chunk-37.js";import{i}from"/assets/chunk-38.js";function n({node:f}){return t(!0),f.diff!==void 0?i(e,{unified:f.diff}):i(e,{path:f.path??"",oldText:f.old,newText:f.new??""})}export{n as DiffView};
