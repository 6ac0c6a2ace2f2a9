import "./surface.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { LooseChips } from "../filters/place";
import { Reviewing } from "../review/entry";
import { ReviewContext } from "../review/hooks";
import { useSession } from "../session/session";
import type { Surface } from "../wire";
import { PaintWatch } from "./paint";
import { SurfaceContext, type SurfaceScope } from "./scope";
import { useChangeGuard, useSeen } from "./seen";
import { Tree } from "./tree";
import { isNarrowQuestion } from "./width";

/** Draws a surface, and tells the server when each revision is on the screen. `watch` is for a caller who wants to know too. */
export function SurfaceView({ surface, watch }: { surface: Surface; watch?: PaintWatch }) {
  const session = useSession();
  const { transport } = session;
  const { id, title, root, revision } = surface;
  const [paint] = useState(() => watch ?? new PaintWatch());
  const seen = useSeen(revision);
  const justChanged = useChangeGuard(surface.asked);
  /** The revision in the document, or none once the surface has left it. */
  const drawn = useRef<number>(null);
  drawn.current = revision;
  useLayoutEffect(
    () => () => {
      drawn.current = null;
    },
    [],
  );

  const [problems] = useState<SurfaceScope["problems"]>(() => new Set());
  const scope = useMemo<SurfaceScope>(
    () => ({
      id,
      title,
      act: ({ key, sig, label }, input) =>
        session.request(
          { type: "act", surface: id, revision: seen.revision, key, sig, ...input },
          input?.action ?? label ?? title,
        ),
      problem: (text) =>
        drawn.current && transport.send({ type: "problem", surface: id, revision: drawn.current, text }),
      problems,
      holdPaint: (loaded) => paint.hold(loaded),
      keep: (key, create) => session.keep(id, key, create),
    }),
    [session, id, title],
  );

  // The server keeps problems for one revision, and forgets them when it restarts.
  const online = transport.status.value === "online";
  useLayoutEffect(() => {
    if (!online) return;
    for (const texts of problems) for (const text of texts) scope.problem(text);
    paint.painted().then(() => drawn.current && transport.send({ type: "painted", surface: id, revision }));
  }, [surface, online]);

  // A screenshot is for the agent, which must not see what the user has yet to send.
  const review = watch ? undefined : session.reviews.of(id);
  const tree = useMemo(() => <Tree root={root} />, [root]);
  return (
    <SurfaceContext.Provider value={scope}>
      <ReviewContext.Provider value={review}>
        <div
          ref={review?.attach}
          class="surface-frame"
          data-surface={id}
          data-just-changed={justChanged || undefined}
          {...seen.listeners}
        >
          <div class="surface" data-narrow={isNarrowQuestion(surface) || undefined}>
            <LooseChips root={root} />
            {tree}
          </div>
          {review && <Reviewing review={review} asked={!!surface.review} seen={seen} />}
        </div>
      </ReviewContext.Provider>
    </SurfaceContext.Provider>
  );
}
