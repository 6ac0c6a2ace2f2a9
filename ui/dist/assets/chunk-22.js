//# allFunctionsCalledOnLoad
import{o,p as i}from"../0/app.js";function u(r,e,t,n){let s=o(()=>r.versions.value[e]?.[t]);return i(()=>{s.value,r.transport.status.value==="online"&&queueMicrotask(n)})}function f(r){let e=!1,t=!1;return async()=>{if(t=!0,!e){e=!0;try{for(;t;)t=!1,await r()}finally{e=!1}}}}export{u as a,f as b};
