//# allFunctionsCalledOnLoad
import{g as o}from"../0/chunk-55.js";import{g as e}from"../0/chunk-56.js";var c=e(null),r=e(null);function p(){let t=o(r);if(!t)throw new Error("component drawn outside a surface");return t}export{c as a,r as b,p as c};
