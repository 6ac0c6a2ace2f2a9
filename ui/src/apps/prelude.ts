// The script that goes before an app's own. It reports on a port that the app cannot get at.

import { partitionCookies } from "../frames/cookies";
import { reportGestures } from "../frames/gesture";
import { type Observed, PRELUDE } from "./messages";

const { port1, port2 } = new MessageChannel();
const report: (observed: Observed) => void = port1.postMessage.bind(port1);

document.currentScript?.remove();
parent.postMessage(PRELUDE, "*", [port2]);
reportGestures(() => report(true));
partitionCookies();
addEventListener("error", ({ message }) => report(String(message)));
addEventListener("securitypolicyviolation", ({ blockedURI }) => {
  if (URL.canParse(blockedURI))
    report(`It tried to reach ${new URL(blockedURI).origin}, which it did not declare.`);
});
