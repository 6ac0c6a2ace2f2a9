// Where an html component's relay is loaded from: internal/frames/html.go.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { namedOrigin, namesResolve } from "../frames/origin";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import { RELAY_LABEL, RELAY_PATH } from "../wire";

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

/** Undefined until it is known. `version` is that of the html. */
export function usePlacement(version: string): Placement | undefined {
  const { ask, transport, ended, grants, surfaces } = useSession();
  const { id: surface, key, holdPaint } = useScope();
  const [placement, setPlacement] = useState<Placement>();
  const isOnline = () => transport.status.value === "online";
  const bare = { src: transport.route?.("frame") };
  const live = !transport.saved && !ended.value;

  useLayoutEffect(() => {
    if (!live || !isOnline()) return;
    let wanted = true;
    resolves ??= namesResolve();
    const found = Promise.all([ask({ type: "html_frame", surface, key }), resolves]).then(
      ([{ name, allowed }, named]) => {
        const src = named ? namedOrigin(RELAY_LABEL + name) + RELAY_PATH : `${bare.src}?name=${name}`;
        if (wanted) setPlacement({ src, named, allowed });
      },
      // Html in a dialog or a closed question is on no surface.
      () => wanted && isOnline() && setPlacement(bare),
    );
    if (!placement) holdPaint(found);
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
  return live || (placement && lastLive.current === version) ? placement : bare;
}
