import "./theme/base.css";
import { signal } from "@preact/signals";
import { render } from "preact";
import { lazy } from "./lazy";
import { Connection } from "./session/connection";
import { Session } from "./session/session";
import { App } from "./shell/app";

const session = signal<Session>();
const connection: Connection = new Connection((event) => {
  if (event.type === "snapshot" && event.session.id !== session.value?.info.id) {
    session.value = new Session(event.session, connection);
  }
  session.value?.apply(event);
});

const Capture = lazy(async () => (await import("./capture/capture")).Capture);
const captured = new URLSearchParams(location.search).get("capture");
if (captured) document.documentElement.dataset.easel = "drawing";

render(
  captured ? <Capture id={captured} session={session} /> : <App connection={connection} session={session} />,
  document.getElementById("app") as HTMLElement,
);
