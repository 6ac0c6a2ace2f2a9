//# allFunctionsCalledOnLoad
function o(n){return{onClick(e){e.detail>1?e.preventDefault():n?.()},onKeyDown(e){e.repeat&&e.key==="Enter"&&e.preventDefault()}}}export{o as a};
