// The script of an exported file.

import "../theme/base.css";
import "../shell/shell.css";
import "../timeline/timeline.css";
import "./viewer.css";
import { render } from "preact";
import { RelayDocument } from "../html/html";
import { openSession, SessionContext } from "../session/session";
import { RefusalToast } from "../shell/alerts";
import { SurfaceView } from "../surface/surface";
import { toggleColorMode } from "../theme/theme";
import { itemsOf } from "../timeline/items";
import type { ExportContents } from "../wire";
import { ExportedFile } from "./file";

// Browsers withhold it from a file that is served over plain HTTP. Here the ids only pair replies with requests.
crypto.randomUUID ??= () => `0-0-0-0-${Math.random()}`;

const contents: ExportContents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
const session = openSession(new ExportedFile(contents)).value;
if (!session) throw new Error("the file has no snapshot");
session.reviews.readOnly = true;
const items = contents.whole ? itemsOf(session).value : [];
const sheets = contents.surfaces?.filter(({ target }) => target === "canvas" || !contents.whole) ?? [];

/** A session reads from top to bottom, so that all of it can be searched and printed. */
function Viewer() {
  const { title, at, whole, canvases } = contents;
  const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <>
      <header class="header">
        <h1>
          <span class="header-brand">easel</span>
          <span class="header-project">{title}</span>
        </h1>
        <span class="header-space" />
        <p class="text-caption">Exported {when}</p>
        <button type="button" class="button" onClick={toggleColorMode}>
          Theme
        </button>
      </header>
      <main class="exported">
        {sheets.map((surface) => (
          <section key={surface.id}>
            {whole && <h2 class="text-heading">{surface.title}</h2>}
            <SurfaceView surface={surface} />
          </section>
        ))}
        {items.length > 0 && (
          <section>
            <h2 class="text-heading">Timeline</h2>
            <div class="timeline panel">
              <div class="timeline-items">{items.map(({ content }) => content)}</div>
            </div>
          </section>
        )}
        {canvases && (
          <p class="text-caption">
            {canvases === 1 ? "One canvas of an extension is" : `${canvases} canvases of extensions are`} not
            in this export.
          </p>
        )}
        <RefusalToast />
      </main>
    </>
  );
}

render(
  <SessionContext.Provider value={session}>
    <RelayDocument.Provider value={contents.frame}>
      <Viewer />
    </RelayDocument.Provider>
  </SessionContext.Provider>,
  document.getElementById("app") as HTMLElement,
);
