//# allFunctionsCalledOnLoad
import{b as u}from"../0/chunk-54.js";import{d as e,g as i,l as r,m as p}from"../0/chunk-55.js";import{i as t}from"../0/chunk-56.js";function P(n){let o=r(),s=p(async()=>{o.value=await n()});return c=>{let m=s.peek();return o.value?t(o.value,{...c}):t(a,{until:m})}}function a({until:n}){let o=i(u);return e(()=>o?.holdPaint(n),[]),null}export{P as a};
