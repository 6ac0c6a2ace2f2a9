// How a text takes part in "Since my last review".

import "./earlier.css";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { compare } from "../markdown/compare";
import type { EarlierText } from "../wire";
import { ShownContext, useReview } from "./hooks";

interface Comparison {
  earlier?: EarlierText & { compare: typeof compare };
  /** Why there is none. */
  problem?: string;
  /** The answer is on its way, and `earlier` may have been compared with another text. */
  busy?: boolean;
}

/** What a component's text was in the round that the user compares with, if they do. */
export function useEarlier(key: string | undefined, text: string): Comparison {
  const review = useReview();
  const shown = useContext(ShownContext);
  const round = key === undefined ? undefined : review?.since.value;
  const online = !!round && review?.session.transport.status.value === "online";
  const [known, setKnown] = useState<Comparison & { round: number; text: string }>();

  useLayoutEffect(() => {
    if (!review || !round || key === undefined || !online) return;
    let current = true;
    const asked = review.session.ask({ type: "review_earlier", surface: review.id, key, ...shown, round });
    Promise.all([asked, import("../markdown/compare")])
      .then(([earlier, { compare }]): Comparison => ({ earlier: { ...earlier, compare } }))
      .catch((error: Error) => ({ problem: error.message }))
      .then((answer) => current && setKnown({ ...answer, round, text }));
    return () => {
      current = false;
    };
  }, [round, key, shown, text, online]);

  if (!round) return {};
  return known?.round === round ? { ...known, busy: known.text !== text } : { busy: true };
}

/** Says that a text is shown without its changes. */
export function NotCompared({ problem }: { problem?: string }) {
  return problem ? (
    <p class="notice notice-warning not-compared" data-review-ui>
      Changes are not shown. {problem}
    </p>
  ) : null;
}
