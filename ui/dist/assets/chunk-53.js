//# allFunctionsCalledOnLoad
function i(e,r){let t=`easel:${r}`;return{read(){try{return JSON.parse(window[e].getItem(t)??"null")??void 0}catch{return}},write(n){try{return window[e].removeItem(t),n!==void 0&&window[e].setItem(t,JSON.stringify(n)),!0}catch{return!1}}}}export{i as a};
