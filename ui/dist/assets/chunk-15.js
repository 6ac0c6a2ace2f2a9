//# allFunctionsCalledOnLoad
import{g as t}from"/assets/chunk-39.js";var i=t(void 0);export{i as a};
