//# allFunctionsCalledOnLoad
import{d as a}from"./chunk-26.js";import"../0/chunk-27.js";import"../0/chunk-28.js";import"../0/chunk-29.js";import"../0/chunk-36.js";import"../0/chunk-42.js";import"../0/chunk-47.js";import"../0/chunk-52.js";import"../0/chunk-53.js";import"../0/chunk-54.js";import"../0/chunk-55.js";import"../0/chunk-56.js";export{a as Markdown};
