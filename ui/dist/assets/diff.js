//# allFunctionsCalledOnLoad
import{a as e}from"./chunk-3.js";import"./chunk-6.js";import{d as t}from"./chunk-16.js";import"./chunk-17.js";import"./chunk-21.js";import{i}from"./chunk-22.js";function n({node:f}){return t(!0),f.diff!==void 0?i(e,{unified:f.diff}):i(e,{path:f.path??"",oldText:f.old,newText:f.new??""})}export{n as DiffView};
