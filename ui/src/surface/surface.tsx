import "./surface.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSession } from "../session/session";
import type { Surface } from "../wire";
import { PaintWatch } from "./paint";
import { type Scope, ScopeContext } from "./scope";
import { Tree } from "./tree";

/** Draws a surface, and tells the server when each revision is on the screen. `watch` is for a caller who wants to know too. */
export function SurfaceView({ surface, watch }: { surface: Surface; watch?: PaintWatch }) {
  const session = useSession();
  const { id, title, root } = surface;
  const [paint] = useState(() => watch ?? new PaintWatch());
  const revision = useRef(0);
  revision.current = surface.revision;

  const scope = useMemo<Scope>(
    () => ({
      id,
      title,
      act: ({ key, sig, label }, input) =>
        session.request(
          { type: "act", surface: id, revision: revision.current, key, sig, ...input },
          input?.action ?? label ?? title,
        ),
      problem: (text) =>
        session.transport.send({ type: "problem", surface: id, revision: revision.current, text }),
      holdPaint: (loaded) => paint.hold(loaded),
      keep: (key, create) => session.keep(id, key, create),
    }),
    [session, paint, id, title],
  );

  useLayoutEffect(() => {
    paint
      .painted()
      .then(() => session.transport.send({ type: "painted", surface: id, revision: surface.revision }));
  }, [surface]);

  const tree = useMemo(() => <Tree root={root} />, [root]);
  return (
    <ScopeContext.Provider value={scope}>
      <div class="surface">{tree}</div>
    </ScopeContext.Provider>
  );
}
