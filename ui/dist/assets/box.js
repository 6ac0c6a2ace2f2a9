//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-40.js";import"./chunk-41.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
