// The page as capture_ui's browser sees it: one surface and nothing else. The Go side is internal/screenshot.

import "./screenshot.css";
import type { ReadonlySignal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { delay } from "../delay";
import { type Session, SessionContext } from "../session/session";
import { PaintWatch } from "../surface/paint";
import { SurfaceView } from "../surface/surface";

const PATIENCE_MS = 12_000;
const UNFINISHED = `Part of the surface was still loading after ${PATIENCE_MS / 1000} s, and may be blank in the picture. A script may be running without end.`;

export function ScreenshotPage({
  id,
  session: { value: session },
}: {
  id: string;
  session: ReadonlySignal<Session | undefined>;
}) {
  const [paint] = useState(() => new PaintWatch());
  const surface = session?.surfaces.value.get(id);
  useLayoutEffect(() => {
    if (!session) return;
    Promise.race([paint.painted(), delay(PATIENCE_MS).then(() => UNFINISHED)]).then((text) => {
      const revision = session.surfaces.value.get(id)?.revision ?? 0;
      if (text) session.transport.send({ type: "problem", surface: id, revision, text });
      document.documentElement.dataset.easel = "drawn";
    });
  }, [session]);

  if (!session) return null;
  return (
    <SessionContext.Provider value={session}>
      <main class={surface?.target === "inline" ? "screenshot inline-surface" : "screenshot"}>
        {surface ? <SurfaceView surface={surface} watch={paint} /> : "The surface has been closed."}
      </main>
    </SessionContext.Provider>
  );
}
