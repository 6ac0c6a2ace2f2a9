// A session may have hundreds of tabs. They are drawn in groups, so that a change to one costs Preact and the
// browser its own group and no other.

import { Fragment, type VNode } from "preact";
import { useRef } from "preact/hooks";
import { same } from "../same";
import type { Tab } from "./tab";

const SIZE = 16;

interface Group {
  key: number;
  tabs: Tab[];
  /** The index of its first tab. */
  start: number;
}

interface Drawn {
  /** What the node was drawn from. */
  from: unknown[];
  node: VNode;
}

/**
 * Cuts `tabs` into groups, and calls `draw` for those whose tabs or `state` have changed. A tab stays in the group
 * that it first had, since under another parent it would lose the focus and reload its frames.
 */
export function useGroups(
  tabs: readonly Tab[],
  state: (group: Group) => unknown[],
  draw: (group: Group) => VNode,
): VNode[] {
  const memory = useRef({ homes: new Map<number, number>(), drawn: new Map<number, Drawn>(), keys: 0 });
  const before = memory.current;
  const now: typeof before = { homes: new Map(), drawn: new Map(), keys: before.keys };
  memory.current = now;

  const groups: Group[] = [];
  const lastKnown = tabs.findLastIndex(({ seq }) => before.homes.has(seq));
  tabs.forEach((tab, start) => {
    const last = groups.at(-1);
    const joins = last && (last.tabs.length < SIZE || start < lastKnown);
    const key = before.homes.get(tab.seq) ?? (joins ? last.key : now.keys++);
    now.homes.set(tab.seq, key);
    if (last?.key === key) last.tabs.push(tab);
    else groups.push({ key, tabs: [tab], start });
  });

  return groups.map((group) => {
    const from = [...group.tabs, ...state(group)];
    const known = before.drawn.get(group.key);
    // Preact skips a node that it has drawn before only if that is a component.
    const drawn =
      known && same(known.from, from)
        ? known
        : { from, node: <Fragment key={group.key}>{draw(group)}</Fragment> };
    now.drawn.set(group.key, drawn);
    return drawn.node;
  });
}
