// The trusted frame between the page and an app. internal/mcpapp/frame.go says what it is for.

import { Gestures } from "../frames/gesture";
import { type FromRelay, type Observed, PRELUDE, type ToRelay } from "./messages";

const MAX_PROBLEMS = 5;

const app = document.createElement("iframe");
const gestures = new Gestures();
const problems = new Set<string>();
let observed = false;

function tell(report: FromRelay): void {
  parent.postMessage(report, "*");
}

function problem(text: string): void {
  if (problems.size >= MAX_PROBLEMS || problems.has(text)) return;
  problems.add(text);
  tell({ type: "easel:problem", text: text.slice(0, 300) });
}

function hearPage(order: ToRelay): void {
  switch (order.type) {
    case "easel:load":
      Object.assign(app, { title: "App", sandbox: order.sandbox, allow: order.allow, src: order.src });
      app.style.height = "100%";
      document.body.append(app);
      break;
    case "easel:scheme":
      document.documentElement.style.colorScheme = order.mode;
      break;
    case "easel:focused":
      if (gestures.focusWasTaken()) tell({ type: "easel:focus-taken" });
      break;
    case "easel:rpc":
      app.contentWindow?.postMessage(order.message, "*");
  }
}

function hearApp({ data, ports: [port] }: MessageEvent): void {
  if (data === PRELUDE && port) {
    // Only the first is sure to come from the prelude.
    if (observed) tell({ type: "easel:reloaded" });
    else
      port.onmessage = ({ data }: MessageEvent<Observed>) =>
        data === true ? gestures.began() : problem(data);
    observed = true;
  } else if (data?.jsonrpc === "2.0") {
    const gesture = data.method === "ui/message" ? gestures.spend() : gestures.userActed;
    tell({ type: "easel:rpc", message: data, gesture });
  }
}

addEventListener("message", (event) => {
  if (event.source === parent) hearPage(event.data);
  else if (event.source === app.contentWindow) hearApp(event);
});
addEventListener("securitypolicyviolation", () =>
  problem("It tried to go to another page, which is blocked."),
);
tell({ type: "easel:ready" });
