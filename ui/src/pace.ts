// Many texts that are each quick to draw would still hold up the page if they came together. So the page draws
// only so much at a stretch, and the rest in later stretches, between which it answers the user.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** About how many characters are drawn at a stretch, and how many the shortest text counts as. */
const STRETCH = 100_000;
const LEAST = 200;

const waiting = new Set<{ weight: number; run(): void }>();
let spent = 0;

/** Whether anything is still to be drawn in a later stretch. */
export function isBehind(): boolean {
  return waiting.size > 0;
}

function spend(weight: number): void {
  if (spent === 0) setTimeout(nextStretch);
  spent += Math.max(weight, LEAST);
}

function nextStretch(): void {
  spent = 0;
  for (const job of waiting) {
    if (spent >= STRETCH) return;
    waiting.delete(job);
    spend(job.weight);
    job.run();
  }
}

/**
 * As `useMemo`, for work worth `weight` characters. While it waits for its turn, the previous value stands in, or at
 * first none.
 */
export function usePaced<T>(weight: number, compute: () => T, inputs: unknown[]): T | undefined {
  const [, redraw] = useState({});
  const { current: job } = useRef({
    weight,
    inputs: [] as unknown[],
    due: false,
    value: undefined as T | undefined,
    run() {
      job.due = true;
      redraw({});
    },
  });
  useLayoutEffect(() => () => void waiting.delete(job), []);

  if (!job.due && inputs.some((input, i) => input !== job.inputs[i])) {
    job.weight = weight;
    job.due = spent < STRETCH && !waiting.has(job);
    if (job.due) spend(weight);
    else waiting.add(job);
  }
  if (job.due) Object.assign(job, { due: false, inputs, value: compute() });
  return job.value;
}
