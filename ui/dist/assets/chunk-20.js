//# allFunctionsCalledOnLoad
import{l as i,m as r}from"/assets/chunk-27.js";function a(n,e,t){let o=i(()=>e?n.fileVersions.value[e]:void 0);return r(()=>{o.value,n.transport.status.value==="online"&&queueMicrotask(t)})}function u(n){let e=!1,t=!1;return async()=>{if(t=!0,!e){e=!0;try{for(;t;)t=!1,await n()}finally{e=!1}}}}export{a,u as b};
