//# allFunctionsCalledOnLoad
import{g as t}from"../0/chunk-56.js";var e=t(void 0);export{e as a};
