//# allFunctionsCalledOnLoad
import{g as t}from"/assets/chunk-56.js";var e=t(void 0);export{e as a};
