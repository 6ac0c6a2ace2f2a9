//# allFunctionsCalledOnLoad
function t(l){let e=l?.parentElement;return e?e.scrollHeight>e.clientHeight&&/auto|scroll/.test(getComputedStyle(e).overflowY)?e:t(e):document.scrollingElement}export{t as a};
