import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Tab } from "./tab";

/**
 * Returns a function that calls `draw` only when a tab or its `state` has changed. Preact skips a node that it has
 * drawn before, so hundreds of tabs cost little more than the one that changed.
 */
export function useReuse(): (tab: Tab, state: string, draw: () => VNode) => VNode {
  const [drawn] = useState(() => new WeakMap<Tab, { state: string; node: VNode }>());
  return (tab, state, draw) => {
    let known = drawn.get(tab);
    if (known?.state !== state) known = { state, node: draw() };
    drawn.set(tab, known);
    return known.node;
  };
}
