//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-25.js";import"./chunk-31.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
