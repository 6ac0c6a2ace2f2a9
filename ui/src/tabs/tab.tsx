import { computed, type ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import { appTabs } from "../apps/entry";
import { instanceTabs } from "../canvas/entry";
import { ExportButton } from "../export/button";
import type { Session } from "../session/session";
import { SurfaceView } from "../surface/surface";
import type { Surface } from "../wire";
import { surfaceTabId } from "./ids";

/** Anything that the canvas can show. The strip and the panels know nothing more of it than this. */
export interface Tab {
  /** Unique among tabs of every kind. */
  id: string;
  title: string;
  /** Its place in the strip. */
  seq: number;
  /** Changes whenever there is something new to see. */
  revision: number;
  /** A new revision is a request to see it, and not a mere update. */
  summons?: boolean;
  content: VNode;
  /** Shown at the end of the strip while it is in view. */
  tools?: VNode;
  close(): void;
}

/** A session's tabs, in the strip's order. */
export function tabsOf(session: Session): ReadonlySignal<Tab[]> {
  // A surface that has not changed keeps its tab, so that drawing one redraws no other.
  const made = new WeakMap<Surface, Tab>();
  const tabOf = (surface: Surface) => {
    const tab = made.get(surface) ?? surfaceTab(session, surface);
    made.set(surface, tab);
    return tab;
  };
  return computed(() =>
    [...session.surfaces.value.values()]
      .filter(({ target }) => target === "canvas")
      .map(tabOf)
      .concat(instanceTabs(session), appTabs(session))
      .sort((a, b) => a.seq - b.seq),
  );
}

function surfaceTab(session: Session, surface: Surface): Tab {
  return {
    id: surfaceTabId(surface.id),
    title: surface.title,
    seq: surface.seq,
    revision: surface.revision,
    summons: surface.plan,
    content: <SurfaceView surface={surface} />,
    tools: <ExportButton key={surface.id} surface={surface.id} class="tab-tool" label="Export" />,
    close: () => session.request({ type: "close", surface: surface.id }, `Close ${surface.title}`),
  };
}
