//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-16.js";import"./chunk-17.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
