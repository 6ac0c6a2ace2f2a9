//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-45.js";import"./chunk-46.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
