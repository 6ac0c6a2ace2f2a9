//# allFunctionsCalledOnLoad
import{g as o}from"./chunk-21.js";import{g as e}from"./chunk-22.js";var r=e(null);function p(){let t=o(r);if(!t)throw new Error("component drawn outside a surface");return t}export{r as a,p as b};
