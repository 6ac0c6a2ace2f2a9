//# allFunctionsCalledOnLoad
import{a}from"./chunk-2.js";import"./chunk-3.js";import"../0/chunk-16.js";import"../0/chunk-32.js";import"../0/chunk-48.js";import"../0/chunk-50.js";import"../0/chunk-53.js";import"../0/chunk-55.js";import"../0/chunk-56.js";export{a as PausedExtensions};
