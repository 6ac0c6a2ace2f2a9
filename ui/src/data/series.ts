// A chart's series. The server computes them, from a file or from the node's own rows: internal/dataset/plot.go.

import { useLayoutEffect, useState } from "preact/hooks";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { ChartData } from "../wire";
import { coalesced, type DataNode, watchSource } from "./live";

/** The series of a chart node, refreshed when the node or its file changes. A plot stays through failures. */
export function useSeries(node: DataNode): ChartData {
  const session = useSession();
  const scope = useScope();
  const [state, setState] = useState<ChartData>({});

  useLayoutEffect(() => {
    let current = true;
    const refresh = coalesced(async () => {
      if (!current) return;
      const asked = session.ask({ type: "series", surface: scope.id, key: node.key });
      scope.holdPaint(asked);
      const { plot, problem }: ChartData = await asked.catch((error: Error) => ({
        problem: error.message,
      }));
      // The page says that it is offline, and asks again when it is back.
      if (!current || session.transport.status.peek() !== "online") return;
      setState((before) => ({ plot: plot ?? before.plot, problem }));
    });
    const stop = watchSource(session, scope.id, node.key, refresh);
    return () => {
      current = false;
      stop();
    };
  }, [node]);

  return state;
}
