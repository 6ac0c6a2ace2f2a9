// What the user has done to a table. The server stores all of it but the scroll position and the wrapping.

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { useFilters } from "../filters/active";
import type { DraftPath } from "../session/drafts";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { RowQuery, RowSort, TableView } from "../wire";

/** In pixels. */
export const COLUMN_WIDTH = { least: 60, most: 1200 };

export type TableState = ReturnType<typeof useTableState>;

export function useTableState({ key, sort: given }: TableNode) {
  const { views } = useSession();
  const { id, keep } = useScope();
  const { clauses } = useFilters();
  const { filter, order, hidden = [], widths = {} } = views.get(id).tables?.[key] ?? {};
  const [dragged, setDragged] = useState<Record<string, number>>();
  // The user's order lasts until the agent asks for another.
  const sort = order && sameSort(order.insteadOf, given) ? order.sort : given;
  const query: RowQuery = { surface: id, key, filters: clauses, filter, sort, hidden };

  function change(parts: TableView): void {
    const { tables } = views.get(id);
    views.change(id, { tables: { ...tables, [key]: { ...tables?.[key], ...parts } } });
  }

  return {
    ...keep(`table ${key}`, () => ({
      /** Undefined until the user chooses. */
      wraps: signal<boolean>(),
      place: { row: 0, inset: 0, left: 0, atEnd: false },
    })),
    query,
    hidden,
    widths: dragged ?? widths,
    change,
    /** Ascending, then descending, then as in the source. */
    cycleSort(key: string): void {
      const again = sort?.key === key;
      const next = again && sort.descending ? undefined : { key, descending: again };
      change({ order: { sort: next, insteadOf: given } });
    },
    /** Gives columns a width, or with undefined has them fit their cells again. It is stored once it is `settled`. */
    resize(changes: Record<string, number | undefined>, settled: boolean): void {
      const next = Object.fromEntries(
        Object.entries({ ...widths, ...changes }).flatMap(([key, width]) =>
          width === undefined
            ? []
            : [[key, Math.round(Math.min(Math.max(width, COLUMN_WIDTH.least), COLUMN_WIDTH.most))]],
        ),
      );
      setDragged(settled ? undefined : next);
      if (settled) change({ widths: next });
    },
  };
}

/** Where a table's unsent edits are kept. */
export function editsPath({ surface, key }: RowQuery): DraftPath {
  return [surface, key, "edits"];
}

function sameSort(a: RowSort | undefined, b: RowSort | undefined): boolean {
  return a?.key === b?.key && !a?.descending === !b?.descending;
}
