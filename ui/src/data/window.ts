// The rows of a table, a window at a time. The Go side is internal/tables/table.go.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { RowQuery, RowWindow } from "../wire";
import { coalesced, watchSource } from "./live";

/** A window has this many rows, and is replaced before those in view come within MARGIN of its ends. */
const SIZE = 240;
const MARGIN = 40;

/** A text that changes when a query asks for other rows, or for another order. */
export function pickOf({ filters, filter, sort }: RowQuery): string {
  return JSON.stringify([filters, filter, sort]);
}

/**
 * The rows around those that `show` was last told of, refreshed when the node, the query or the file changes.
 * The last window stays while the next is on its way, and is undefined only before the first.
 */
export function useRows(node: TableNode, query: RowQuery) {
  const session = useSession();
  const scope = useScope();
  const text = JSON.stringify(query);
  // Kept, so that a table that comes back into view has rows at once, and so the height to scroll to its place.
  const kept = scope.keep<{ rows?: RowWindow; answered?: string; pick?: string; start: number }>(
    `rows ${node.key}`,
    () => ({ start: 0 }),
  );
  if (kept.pick !== pickOf(query)) Object.assign(kept, { pick: pickOf(query), start: 0 });
  const [, redraw] = useState<RowWindow>();
  const wanted = useMemo(() => ({ query, mounted: true }), []);
  wanted.query = query;

  // One request at a time, so that typing in the filter of a large file does not queue a pass for each key.
  const refresh = useMemo(
    () =>
      coalesced(async () => {
        const { query, mounted } = wanted;
        if (!mounted) return;
        const asked = session.ask({ type: "rows", ...query, start: kept.start, count: SIZE });
        scope.holdPaint(asked);
        try {
          kept.rows = await asked;
          kept.answered = JSON.stringify(query);
        } catch (error) {
          // The page says that it is offline, and asks again when it is back.
          if (session.transport.status.peek() !== "online") return;
          kept.rows = { ...(kept.rows ?? NO_ROWS), state: "failed", problem: (error as Error).message };
        }
        redraw(kept.rows);
      }),
    [],
  );
  useLayoutEffect(() => watchSource(session, scope.id, node.key, refresh), [node, text]);
  useLayoutEffect(
    () => () => {
      wanted.mounted = false;
    },
    [],
  );

  function show(first: number, last: number): void {
    if (kept.start <= Math.max(first - MARGIN, 0) && last + MARGIN < kept.start + SIZE) return;
    const start = Math.max(0, Math.round((first + last - SIZE) / 2));
    if (start === kept.start) return;
    kept.start = start;
    refresh();
  }
  return { rows: kept.rows, stale: kept.answered !== text, show };
}

/** What names the row at an index, to the server and in `data-row`. Undefined while the row is on its way. */
export function rowId({ start, ids, numbers }: RowWindow, index: number): string | undefined {
  return ids?.[index - start] ?? numbers?.[index - start]?.toString();
}

/** A row's first cell that holds something, which tells its controls from those of other rows. */
export function rowName({ start, rows }: RowWindow, index: number): string {
  return rows[index - start]?.find(Boolean)?.slice(0, 80) ?? `row ${index + 1}`;
}

const NO_ROWS: RowWindow = { columns: [], total: 0, count: 0, start: 0, rows: [], state: "live" };
