//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-36.js";import"./chunk-37.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
