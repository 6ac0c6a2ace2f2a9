// The rows of a table that the server holds, a window at a time. The Go side is internal/tables/table.go.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Session, useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { RowQuery } from "../wire";
import { coalesced, type DataNode, watchSource } from "./live";

export interface RowWindow {
  columns: { key: string; numeric: boolean; decimalComma?: boolean; widest: string }[];
  /** All rows, and those that pass the filter. */
  total: number;
  count: number;
  /** The place of the first of `rows` among those. */
  start: number;
  rows: string[][];
  /** What a message calls each row, if the table has actions. */
  ids?: string[];
  /** A file that is "writing" ends in half a row. If it is "gone" or "failed", the rows are the last that were read. */
  state: "live" | "writing" | "gone" | "failed";
  problem?: string;
  /** What in the file could be read in another way. */
  doubts?: string[];
}

/** A window has this many rows, and is replaced before those in view come within MARGIN of its ends. */
const SIZE = 240;
const MARGIN = 40;

export function askRows(session: Session, query: RowQuery, start: number, count: number): Promise<RowWindow> {
  return session.host.ask({ type: "rows", ...query, start, count });
}

/** Every row that a query picks, as text for a spreadsheet. */
export async function exportRows(session: Session, query: RowQuery, format: string): Promise<Blob> {
  const response = await fetch("/rows", {
    method: "POST",
    headers: { Authorization: `Bearer ${session.connection.token}` },
    body: JSON.stringify({ ...query, format }),
  }).catch(() => {
    throw new Error("Easel is not running. Start your agent, and try again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.blob();
}

/**
 * The rows around those that `show` was last told of, refreshed when the node, the query or the file changes.
 * The last window stays while the next is on its way, and is undefined only before the first.
 */
export function useRows(node: DataNode, query: RowQuery) {
  const session = useSession();
  const scope = useScope();
  // Kept, so that a table that comes back into view has rows at once, and so the height to scroll to its place.
  const kept = scope.keep<{ rows?: RowWindow; start: number }>(`rows ${node.key}`, () => ({ start: 0 }));
  const [, redraw] = useState<RowWindow>();
  const wanted = useMemo(() => ({ query, mounted: true }), []);
  wanted.query = query;

  // One request at a time, so that typing in the filter of a large file does not queue a pass for each key.
  const refresh = useMemo(
    () =>
      coalesced(async () => {
        if (!wanted.mounted) return;
        const asked = askRows(session, wanted.query, kept.start, SIZE);
        scope.holdPaint(asked);
        try {
          kept.rows = await asked;
        } catch (error) {
          // The page says that it is offline, and asks again when it is back.
          if (session.connection.status.peek() !== "online") return;
          kept.rows = { ...(kept.rows ?? NO_ROWS), state: "failed", problem: (error as Error).message };
        }
        redraw(kept.rows);
      }),
    [],
  );
  useLayoutEffect(() => watchSource(session, node.source, refresh), [node, query]);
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
  return { rows: kept.rows, show };
}

const NO_ROWS: RowWindow = { columns: [], total: 0, count: 0, start: 0, rows: [], state: "live" };
