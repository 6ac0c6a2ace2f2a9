//# allFunctionsCalledOnLoad
var t=r=>String(r).replace(/\B(?=(\d{3})+$)/g,","),n=(r,e)=>`${t(r)} ${e}${r===1?"":"s"}`;export{t as a,n as b};
