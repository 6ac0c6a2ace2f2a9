//# allFunctionsCalledOnLoad
import{f as o}from"../0/app.js";function r(){let[e,n]=o();return{anchor:e,close:()=>n(void 0),opener:{"aria-haspopup":"dialog","aria-expanded":!!e,onClick:({currentTarget:t})=>n(e?void 0:t)}}}export{r as a};
