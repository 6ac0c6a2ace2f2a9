//# allFunctionsCalledOnLoad
import{g as t}from"/assets/chunk-38.js";var i=t(void 0);export{i as a};
