// A chart's series. The server computes them, from a file or from the node's own rows: internal/dataset/plot.go.

import { useLayoutEffect, useState } from "preact/hooks";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import { coalesced, type DataNode, watchSource } from "./live";

/**
 * `x` is an index into the categories, a number, or milliseconds since the epoch, by the plot's scale. A time
 * without a zone is read as UTC, so an axis in UTC shows it as typed. `y` is null for a gap. `label` is the x
 * cell as typed.
 */
export type Point = [x: number, y: number | null, label: string];

interface Series {
  /** The y column, the value of the `series` column, or both. */
  name: string;
  /** In order of x. */
  points: Point[];
}

export interface Plot {
  /** A bar or pie chart always has categories. */
  scale: "category" | "number" | "time";
  categories: string[];
  series: Series[];
  /** How many rows it stands for. */
  rows: number;
  /** Says what was left out or merged, for the user: thinned points, or categories and series past the limit. */
  note?: string;
}

export interface SeriesState {
  /** Undefined while the first answer is on its way. After that it stays, through refreshes and failures. */
  plot?: Plot;
  /** Why the plot is missing or out of date, for the user: the file is gone, or has lost a column. */
  problem?: string;
}

/** The series of a chart node, refreshed when the node or its file changes. */
export function useSeries(node: DataNode): SeriesState {
  const session = useSession();
  const scope = useScope();
  const [state, setState] = useState<SeriesState>({});

  useLayoutEffect(() => {
    let current = true;
    const refresh = coalesced(async () => {
      if (!current) return;
      const asked = session.host.ask<SeriesState>({ type: "series", surface: scope.id, key: node.key });
      scope.holdPaint(asked);
      const { plot, problem }: SeriesState = await asked.catch((error: Error) => ({
        problem: error.message,
      }));
      // The page says that it is offline, and asks again when it is back.
      if (!current || session.connection.status.peek() !== "online") return;
      setState((before) => ({ plot: plot ?? before.plot, problem }));
    });
    const stop = watchSource(session, node.source, refresh);
    return () => {
      current = false;
      stop();
    };
  }, [node]);

  return state;
}
