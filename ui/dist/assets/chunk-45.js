//# allFunctionsCalledOnLoad
function r(e){return new Promise(o=>setTimeout(o,e))}export{r as a};
