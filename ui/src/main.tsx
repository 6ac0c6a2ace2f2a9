import "./theme/base.css";
import { render } from "preact";
import { importChunk } from "./chunks";
import { lazy } from "./lazy";
import { loadOverview } from "./overview/entry";
import { openSession } from "./session/session";
import { Socket } from "./session/socket";
import { App } from "./shell/app";

Object.assign(globalThis, { importChunk });

const transport = new Socket();
const session = openSession(transport);

const ScreenshotPage = lazy(async () => (await import("./screenshot/screenshot")).ScreenshotPage);
const PoppedOut = lazy(async () => (await import("./canvas/popout")).PoppedOut);

function page() {
  const query = new URLSearchParams(location.search);
  const [surfaceId, instanceId] = [query.get("capture"), query.get("canvas")];
  if (instanceId) return <PoppedOut id={instanceId} session={session} />;
  if (surfaceId) {
    document.documentElement.dataset.easel = "drawing";
    return <ScreenshotPage id={surfaceId} session={session} />;
  }
  loadOverview(transport, session);
  return <App transport={transport} session={session} problem={transport.problem} />;
}

render(page(), document.getElementById("app") as HTMLElement);
