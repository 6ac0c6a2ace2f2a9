//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-33.js";import"./chunk-34.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
