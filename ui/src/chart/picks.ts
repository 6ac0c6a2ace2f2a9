// The filters that a click or a drag on a chart stands for, and the marks that those leave in.

import { placeOf, timeBound, toggled } from "../filters/clause";
import type { Clause, Plot } from "../wire";
import type { Mark, Trace } from "./marks";

/** A clause's conditions, without who set it or on what. */
export type Choice = Omit<Clause, "by" | "column">;

/** The filter for the rows behind some marks. On a scale it takes in all that lies between them. */
export function choiceOf(plot: Plot, marks: Mark[]): Choice {
  const sorted = marks.toSorted((a, b) => a.x - b.x);
  const [first, last] = [sorted[0], sorted.at(-1)];
  if (!first || !last) return {};
  if (marks.every(({ before }) => before)) {
    // As categories, buckets may be in any order.
    sorted.sort((a, b) => placeOf(a.label) - placeOf(b.label));
    return { from: sorted[0]?.label, before: sorted.at(-1)?.before };
  }
  if (plot.scale === "number") return { from: String(first.x), to: String(last.x) };
  if (plot.scale === "time")
    return {
      from: timeBound(Math.floor(first.x), !!plot.days),
      to: timeBound(Math.ceil(last.x), !!plot.days),
    };
  const values = sorted.map(({ x }) => plot.values?.[x]);
  // A pie's Other is all but the slices that are named.
  if (values.includes(null)) return { values: plot.values?.filter((value) => value !== null), exclude: true };
  return { values: [...new Set(values.filter((value) => value != null))] };
}

/** What a filter becomes when more is chosen: with `extend` both together, and otherwise the new alone. */
export function combined(old: Choice | undefined, next: Choice, extend: boolean): Choice {
  if (!old || !extend || next.exclude) return next;
  const { exclude } = old;
  if (old.values && next.values) {
    const [only, second] = next.values;
    const both = [...new Set([...old.values, ...next.values])];
    return { exclude, values: only !== undefined && second === undefined ? toggled(old.values, only) : both };
  }
  if (!old.from || !next.from) return next;
  const end = ({ to, before }: Choice) => placeOf(before ?? to ?? "");
  const { to, before } = end(old) > end(next) ? old : next;
  return { exclude, from: placeOf(old.from) < placeOf(next.from) ? old.from : next.from, to, before };
}

export function sameChoice(a: Choice | undefined, b: Choice): boolean {
  const text = ({ values, from, to, before, exclude }: Choice) =>
    JSON.stringify([values, from, to, before, !!exclude]);
  return !!a && text(a) === text(b);
}

/** Whether a chart's own filters leave a mark in. It draws the others too, faded. */
export function isChosen(plot: Plot, own: Clause[], trace: Trace, mark: Mark): boolean {
  return own.every(({ column, values, from, to, before, exclude }) => {
    const value = column === plot.x ? plot.values?.[mark.x] : trace.value;
    const at = plot.scale === "category" ? placeOf(mark.label) : mark.x;
    const meets = values
      ? value != null && values.includes(value)
      : !(
          Number.isNaN(at) ||
          at < placeOf(from ?? "NaN") ||
          at > placeOf(to ?? "NaN") ||
          at >= placeOf(before ?? "NaN")
        );
    return meets !== !!exclude;
  });
}
