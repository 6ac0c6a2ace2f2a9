import { computed, type ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Session } from "../session/session";
import { SurfaceView } from "../surface/surface";
import type { Entry, Surface } from "../wire";
import { Message } from "./message";

/** One row of the timeline. */
export interface Item {
  seq: number;
  /** It asks something of the user, so a folded timeline points it out. */
  urgent: boolean;
  content: VNode;
}

/** A session's entries and inline surfaces, in order. */
export function itemsOf(session: Session): ReadonlySignal<Item[]> {
  // Preact skips a node that it has drawn before, so reusing items makes a long timeline cheap to extend.
  const made = new WeakMap<Entry | Surface, Item>();
  const item = (source: Entry | Surface) => {
    const result = made.get(source) ?? ("kind" in source ? entryItem(source) : surfaceItem(source));
    made.set(source, result);
    return result;
  };
  return computed(() => {
    const inline = [...session.surfaces.value.values()].filter(({ target }) => target === "inline");
    return [...session.entries.value, ...inline].map(item).sort((a, b) => a.seq - b.seq);
  });
}

function row(key: string, seq: number, urgent: boolean, body: VNode): Item {
  const content = (
    <div key={key} class="timeline-item">
      {body}
    </div>
  );
  return { seq, urgent, content };
}

function entryItem(entry: Entry): Item {
  const key = `entry:${entry.seq}`;
  switch (entry.kind) {
    case "message":
      return row(key, entry.seq, entry.state === "held", <Message entry={entry} />);
    case "notice":
      return row(
        key,
        entry.seq,
        entry.level !== "info",
        <p class={`notice notice-${entry.level}`}>
          {entry.from && <strong class="notice-from">{entry.from} </strong>}
          {entry.text}
        </p>,
      );
  }
}

function surfaceItem(surface: Surface): Item {
  return row(
    `surface:${surface.id}`,
    surface.seq,
    true,
    // biome-ignore lint/a11y/useSemanticElements: a surface is not a set of fields
    <div class="inline-surface" role="group" aria-label={surface.title} data-root={surface.root.type}>
      <SurfaceView surface={surface} />
    </div>,
  );
}
