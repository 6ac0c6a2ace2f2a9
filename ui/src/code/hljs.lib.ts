import hljs from "highlight.js/lib/common";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import powershell from "highlight.js/lib/languages/powershell";
import protobuf from "highlight.js/lib/languages/protobuf";

for (const [name, grammar] of Object.entries({ dockerfile, powershell, protobuf })) {
  hljs.registerLanguage(name, grammar);
}

export { hljs };
