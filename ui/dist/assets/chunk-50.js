//# allFunctionsCalledOnLoad
function l(e,n){return e.length===n.length&&e.every((o,r)=>o===n[r])}export{l as a};
