// Writing and wording filters. Which rows pass one is for the server to say.

import type { Clause } from "../wire";

const DAY = 86_400_000;
/** How many values a chip names. */
const NAMED = 3;

export function valueLabel(value: string): string {
  return value || "(blank)";
}

/** A list with a value added, or taken out if it was there. */
export function toggled(values: readonly string[] = [], value: string): string[] {
  return values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
}

const isTime = (bound: string) => /^\d{4}-\d\d-\d\d/.test(bound);

/** Where a bound lies on an axis: a number, or milliseconds as the server counts them. */
export function placeOf(bound: string): number {
  if (!isTime(bound)) return Number(bound);
  return Date.parse(/T[\d:.]+$/.test(bound) ? `${bound}Z` : bound);
}

/** A time as a bound. A date alone stands for its whole day. */
export function timeBound(ms: number, wholeDay: boolean): string {
  return new Date(ms).toISOString().replace(wholeDay ? /T.*/ : /(\.000)?Z$/, "");
}

/** A bound as it is read aloud. */
export function boundLabel(bound: string): string {
  return isTime(bound) ? bound.replace("T", " ").replace(/( \d\d:\d\d):00(?![.\d])/, "$1") : bound;
}

/** The words that follow a column's name. */
export function wordsOf(clause: Clause): { verb: string; object: string } {
  const { values, contains, exclude } = clause;
  if (contains) return { verb: exclude ? "does not contain" : "contains", object: `“${contains}”` };
  const verb = exclude ? "is not" : "is";
  if (!values?.length) return { verb, object: describeRange(clause) };
  const named = values.length > NAMED + 1 ? values.slice(0, NAMED) : values;
  const more = named === values ? "" : ` or ${values.length - NAMED} more`;
  return { verb, object: named.map(valueLabel).join(", ") + more };
}

export function describeRange({ from, to, before }: Pick<Clause, "from" | "to" | "before">): string {
  // People name the last day of a period, and not the first of the next.
  if (before && isTime(before) && [before, from ?? before].every((bound) => !bound.includes("T")))
    return describeRange({ from, to: timeBound(placeOf(before) - DAY, true) });
  const time = isTime(from || to || before || "");
  const [low, high, limit] = [from, to, before].map((bound) => bound && boundLabel(bound));
  if (limit) return `${low ? `${low} to ` : ""}${time ? "before" : "under"} ${limit}`;
  if (low && high) return low === high ? low : `${low} to ${high}`;
  if (low) return `${low} or ${time ? "later" : "more"}`;
  return `${high} or ${time ? "earlier" : "less"}`;
}
