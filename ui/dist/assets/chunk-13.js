//# allFunctionsCalledOnLoad
import{l as i,m as o}from"./chunk-21.js";function a(t,e,n){let r=i(()=>e?t.feeds.value[e]:void 0);return o(()=>{r.value,t.connection.status.value==="online"&&queueMicrotask(n)})}function u(t){let e=!1,n=!1;return async()=>{if(n=!0,!e){e=!0;try{for(;n;)n=!1,await t()}finally{e=!1}}}}export{a,u as b};
