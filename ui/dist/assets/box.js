//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-50.js";import"./chunk-51.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
