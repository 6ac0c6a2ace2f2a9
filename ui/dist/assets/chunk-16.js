//# allFunctionsCalledOnLoad
async function s(e,r,o){e.refusal.value=void 0;try{return await e.ask(r),!0}catch(t){return e.refusal.value={summary:o,reason:t.message},!1}}function a(){document.querySelector(".composer textarea")?.focus({preventScroll:!0})}export{s as a,a as b};
