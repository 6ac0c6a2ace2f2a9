//# allFunctionsCalledOnLoad
function s(t,n){let e=t.threads.value,a=e.findIndex(({key:o})=>o===t.current.value),c=e.at((a<0&&n<0?-1:a+n)%e.length);c&&t.select(c)}export{s as step};
