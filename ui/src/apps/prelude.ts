// The script that goes before an app's own. It reports on a port that the app cannot get at.

import { partitionCookies } from "../frames/cookies";
import { reportGestures } from "../frames/gesture";
import { type Observed, PRELUDE } from "./messages";

const { port1, port2 } = new MessageChannel();
const report: (observed: Observed) => void = port1.postMessage.bind(port1);

/**
 * In most hosts an app's parent has the app's own origin, and apps count on that: Vue reads properties of any window that it is
 * given. The relay must have another, so the app gets a stand-in.
 */
function standInForParent(): void {
  const relay = parent;
  const standIn = { postMessage: (message: unknown) => relay.postMessage(message, "*") };
  Object.defineProperty(window, "parent", { value: standIn, configurable: true, writable: true });
  const rename = (event: MessageEvent) =>
    event.source === relay && Object.defineProperty(event, "source", { value: standIn });
  addEventListener("message", rename, true);
}

document.currentScript?.remove();
parent.postMessage(PRELUDE, "*", [port2]);
standInForParent();
reportGestures(() => report(true));
partitionCookies();
addEventListener("error", ({ message }) => report(String(message)));
addEventListener("securitypolicyviolation", ({ blockedURI }) => {
  if (URL.canParse(blockedURI))
    report(`It tried to reach ${new URL(blockedURI).origin}, which it did not declare.`);
});
