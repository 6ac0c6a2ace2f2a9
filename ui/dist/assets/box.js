//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-59.js";import"./chunk-60.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
