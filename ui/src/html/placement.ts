// Where an html component's relay is loaded from: internal/frames/html.go.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { namedOrigin, namesResolve } from "../frames/origin";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import { type HtmlFrame, RELAY_LABEL, RELAY_PATH } from "../wire";
import type { Content } from "./html";

export interface Placement {
  /** An export has none. */
  src?: string;
  /** Set if the html has an origin. */
  named?: boolean;
  /** The hosts that it may load from, if the owner has a say in that. */
  allowed?: string[];
}

/** Asked once, since a lookup that fails can take seconds, and html works without a name. */
let resolves: Promise<boolean> | undefined;

/** Html without these can neither store nor stall, and is spared the process that a browser starts for each origin. */
const RUNS_CODE = /<script|\bon\w+\s*=|javascript:/i;

/** Undefined until it is known. */
export function usePlacement({ html, version }: Content): Placement | undefined {
  const { ask, transport, ended, grants, surfaces } = useSession();
  const { id: surface, key, holdPaint } = useScope();
  const [found, setFound] = useState<Partial<HtmlFrame> & { resolved?: boolean }>();
  const runsCode = useMemo(() => RUNS_CODE.test(html), [version]);
  const isOnline = () => transport.status.value === "online";
  const live = !transport.saved && !ended.value;

  useLayoutEffect(() => {
    if (!live || !isOnline()) return;
    let wanted = true;
    resolves ??= namesResolve();
    const asked = Promise.all([ask({ type: "html_frame", surface, key }), resolves]).then(
      ([frame, resolved]) => wanted && setFound({ ...frame, resolved }),
      // Html in a dialog or a closed question is on no surface.
      () => wanted && isOnline() && setFound({}),
    );
    if (!found) holdPaint(asked);
    return () => {
      wanted = false;
    };
  }, [
    live,
    isOnline(),
    grants.value.hosts?.[surface]?.origins?.join(),
    surfaces.peek().get(surface)?.opened,
  ]);

  // What is running when the session ends goes on, since Easel may only be restarting.
  const lastLive = useRef(version);
  if (live) lastLive.current = version;
  if (live && !found) return undefined;
  const { name, allowed, resolved } = (lastLive.current === version && found) || {};
  if (resolved && runsCode)
    return { src: namedOrigin(RELAY_LABEL + name) + RELAY_PATH, named: true, allowed };
  return { src: transport.route?.(name ? `frame?name=${name}` : "frame"), allowed };
}
