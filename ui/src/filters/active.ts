import type { Component } from "../components.gen";
import { useSession } from "../session/session";
import { useSurfaceId } from "../surface/scope";
import type { Clause } from "../wire";

/** The active filters of the surface that a component is drawn in. Each component has one at most for a column. */
export function useFilters() {
  const session = useSession();
  const id = useSurfaceId();
  const root = useRoot();
  const stored = () => session.views.get(id).filters ?? [];
  // A filter lapses with the component that set it.
  const active = () => stored().filter(({ by = "" }) => root && nodesOf(root).has(by));
  const store = (filters: Clause[]) => session.views.change(id, { filters });

  return {
    clauses: active(),
    /** In an export they stay as they were. */
    frozen: !!session.transport.saved,
    of: (by: string, column: string) => active().find((clause) => sameSlot(clause, { by, column })),
    /** Each takes the place of its component's filter on that column, or if it has no condition removes that. */
    set(...clauses: Clause[]): void {
      const all = active();
      for (const clause of clauses) {
        const at = all.findIndex((other) => sameSlot(other, clause));
        all[at < 0 ? all.length : at] = clause;
      }
      store(all.filter((clause) => !isEmpty(clause)));
    },
    clear: () => store([]),
    /** What the surface's tables call a column. */
    labelOf(column: string): string {
      for (const node of root ? nodesOf(root).values() : []) {
        const label = node.type === "table" && node.columns.find(({ key }) => key === column)?.label;
        if (label) return label;
      }
      return column;
    },
  };
}

export function useRoot(): Component | undefined {
  return useSession().surfaces.value.get(useSurfaceId())?.root;
}

function isEmpty({ values, from, to, before, contains }: Clause): boolean {
  return !(values?.length || from || to || before || contains);
}

function sameSlot(a: Clause, b: Clause): boolean {
  return a.by === b.by && a.column === b.column;
}

const indexes = new WeakMap<Component, Map<string, Component>>();

/** All the nodes of a tree, by their keys. */
export function nodesOf(root: Component): Map<string, Component> {
  const known = indexes.get(root);
  if (known) return known;
  const nodes = new Map<string, Component>();
  const add = (node: Component) => {
    nodes.set(node.key, node);
    if ("children" in node) node.children?.forEach(add);
  };
  add(root);
  indexes.set(root, nodes);
  return nodes;
}
