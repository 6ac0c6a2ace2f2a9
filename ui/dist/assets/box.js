//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-29.js";import"./chunk-30.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
