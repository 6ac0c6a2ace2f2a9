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
/** The one surface to draw, if capture_ui opened this page. */
const surfaceId = new URLSearchParams(location.search).get("capture");
if (surfaceId) document.documentElement.dataset.easel = "drawing";
else loadOverview(transport, session);

render(
  surfaceId ? (
    <ScreenshotPage id={surfaceId} session={session} />
  ) : (
    <App transport={transport} session={session} problem={transport.problem} />
  ),
  document.getElementById("app") as HTMLElement,
);
