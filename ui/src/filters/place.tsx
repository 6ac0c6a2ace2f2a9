// Where a surface shows its active filters. This much is part of the first paint.

import { useMemo } from "preact/hooks";
import type { Component } from "../components.gen";
import { lazy } from "../lazy";
import { useSession } from "../session/session";
import { useSurfaceId } from "../surface/scope";

const Chips = lazy(async () => (await import("./chips")).Chips);

/** The first node that passes a test. It looks inside every node that `enters` allows. */
function find(
  node: Component,
  test: (node: Component) => boolean,
  enters = (_: Component) => true,
): Component | undefined {
  if (test(node)) return node;
  for (const child of ("children" in node && enters(node) && node.children) || []) {
    const found = find(child, test, enters);
    if (found) return found;
  }
  return undefined;
}

/** The filters component that the chips go under: the first that no tab can hide. */
export function chipsHost(root: Component): Component | undefined {
  return find(
    root,
    ({ type }) => type === "filters",
    ({ type }) => type !== "tabs",
  );
}

export function hasFilteringChart(root: Component): boolean {
  return !!find(root, (node) => node.type === "chart" && !!node.filter);
}

/** The chips of a surface that has no host for them. */
export function LooseChips({ root }: { root: Component }) {
  const { filters } = useSession().views.get(useSurfaceId());
  const wanted = useMemo(() => (!!filters || hasFilteringChart(root)) && !chipsHost(root), [root, !!filters]);
  return wanted ? <Chips /> : null;
}
