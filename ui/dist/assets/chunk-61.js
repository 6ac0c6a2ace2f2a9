//# allFunctionsCalledOnLoad
import{r,s as i}from"../0/app.js";function u(o,e,t,n){let s=r(()=>o.versions.value[e]?.[t]);return i(()=>{s.value,o.transport.status.value==="online"&&queueMicrotask(n)})}function l(o){let e=!1,t=!1;return async()=>{if(t=!0,!e){e=!0;try{for(;t;)t=!1,await o()}finally{e=!1}}}}export{u as a,l as b};
