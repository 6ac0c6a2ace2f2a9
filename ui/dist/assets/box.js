//# allFunctionsCalledOnLoad
import{b as o,c as r}from"./chunk-57.js";import"./chunk-58.js";import"../0/app.js";export{r as CommentBox,o as isComposing};
