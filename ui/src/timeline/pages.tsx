// A long timeline is cut into pages of rows. A change redraws one page, and the browser skips the layout of those
// out of view. No row is ever dropped, so find-in-page sees them all and whatever was unfolded stays so.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { same } from "../same";
import type { Item } from "./items";

const ROWS = 40;
/** The pages this near the end are always laid out, so following it never meets an estimated height. */
const LIVE = 3;
/** Older pages are drawn one by one, this many milliseconds apart, or on coming into view. */
const PACE_MS = 50;

/** Returns a function from a timeline's items to its pages, which keeps the pages that have not changed. */
export function paginator(): (items: readonly Item[]) => VNode[] {
  let drawn = new Map<string, { rows: Item[]; old: boolean; node: VNode }>();
  return (items) => {
    const runs: Item[][] = [];
    for (const item of items) {
      const run = runs.at(-1);
      // A row that began a page always does, or its neighbours would move to another parent and start afresh.
      if (!run || item.alone || run[0]?.alone || run.length >= ROWS || drawn.has(item.key)) runs.push([item]);
      else run.push(item);
    }
    const before = drawn;
    drawn = new Map();
    let later = items.length;
    return runs.map((rows) => {
      const { key, alone, content } = rows[0] as Item;
      if (alone) return content;
      later -= rows.length;
      const age = Math.max(0, later / ROWS - LIVE);
      let page = before.get(key);
      if (page?.old !== age > 0 || !same(page.rows, rows)) {
        page = { rows, old: age > 0, node: <Page key={key} rows={rows} age={age} /> };
      }
      drawn.set(key, page);
      return page.node;
    });
  };
}

function Page({ rows, age }: { rows: Item[]; age: number }) {
  const [due, setDue] = useState(age === 0);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), age * PACE_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div
      class="timeline-page"
      data-old={age > 0}
      aria-live={age > 0 ? "off" : undefined}
      style={{ "--rows": rows.length }}
      ref={(page) =>
        page?.addEventListener("contentvisibilityautostatechange", (event) => {
          if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) setDue(true);
        })
      }
    >
      {due && rows.map((row) => row.content)}
    </div>
  );
}
