//# allFunctionsCalledOnLoad
async function e(i){if(!window.ClipboardItem)return navigator.clipboard.writeText(await(await i).text());let t=i.then(a=>new Blob([a],{type:"text/plain"}));return navigator.clipboard.write([new ClipboardItem({"text/plain":t})])}export{e as a};
