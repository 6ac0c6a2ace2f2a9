// What a chart shows, apart from how ECharts draws it. Every value in it is one that the server sent.

import type { ChartNode } from "../components.gen";
import { boundLabel, describeRange, placeOf } from "../filters/clause";
import { seriesColor } from "../theme/palette";
import { type ColorMode, tokens } from "../theme/tokens";
import type { Plot, PlotSeries } from "../wire";

type Point = PlotSeries["points"][number];

/** One entry of the legend: a series, or a slice of a pie. */
export interface Entry {
  name: string;
  color: string;
  shown: boolean;
}

/** A point as it is drawn. */
export interface Mark {
  x: number;
  /** Null in a gap, and where a stacked series has no point of its own. */
  y: number | null;
  /** Its x as typed. A bucket's is where it starts, and `before` where the next does. */
  label: string;
  before?: string;
  color: string;
}

/** A series that is in view. */
export interface Trace {
  name: string;
  /** Its cell in the series column. */
  value?: string;
  color: string;
  marks: Mark[];
}

/** Where a mark is, as ECharts counts. */
export interface Spot {
  seriesIndex: number;
  dataIndex: number;
}

export type Shape = Pick<ChartNode, "kind" | "stacked">;

interface Look {
  /** The names that the user has turned off in the legend. */
  hidden: ReadonlySet<string>;
  mode: ColorMode;
  /** Names in the order of their colours. It gains any that it lacks, so that a filter recolours nothing. */
  colored: string[];
}

export function marksOf(shape: Shape, plot: Plot, { hidden, mode, colored }: Look) {
  const pie = shape.kind === "pie";
  const names = pie ? categoryNames(plot) : plot.series.map(({ name }) => name);
  const legend: Entry[] = names.map((name, i) => {
    // With a single entry there is no legend by which to bring it back.
    const shown = names.length < 2 || shape.kind === "heatmap" || !hidden.has(name);
    if (pie && isOther(plot, i))
      return { name, shown, color: tokens[mode]["--easel-border-strong"] as string };
    if (!colored.includes(name)) colored.push(name);
    return { name, shown, color: seriesColor(colored.indexOf(name), mode) };
  });
  const colorAt = (i: number) => legend[i]?.color ?? "";
  const heat = shape.kind === "heatmap" ? heatScale(plot, mode) : undefined;

  const traces: Trace[] = plot.series.flatMap(({ name, value, points }, i) => {
    const drawn = pie ? points.filter(([x, y]) => legend[x]?.shown && y !== null && y > 0) : points;
    const mark = ([x, y, label, before]: Point): Mark => {
      const color = heat ? heat.colorOf(y ?? 0) : colorAt(pie ? x : i);
      return { x, y, label, before: before ?? undefined, color };
    };
    return pie || legend[i]?.shown ? [{ name, value, color: colorAt(i), marks: drawn.map(mark) }] : [];
  });
  return { legend: heat ? [] : legend, heat, traces: isStacked(shape) ? aligned(traces) : traces };
}

/** Whether a pie's slice stands for all the smallest together. A bucket has no cell either, but it has an end. */
function isOther({ values, series }: Plot, slice: number): boolean {
  const bucket = series.some(({ points }) => points.some(([x, , , before]) => x === slice && before));
  return values?.[slice] === null && !bucket;
}

export function isStacked({ stacked, kind }: Shape): boolean {
  return kind === "histogram" || (!!stacked && (kind === "bar" || kind === "line" || kind === "area"));
}

/** Gives every trace the same places, in order. Where it has no point, it has no value. An x may come several times. */
export function aligned<T extends Pick<Trace, "marks" | "color">>(traces: T[]): T[] {
  const byX = traces.map(({ marks }) => {
    const groups = new Map<number, Mark[]>();
    for (const mark of marks) groups.set(mark.x, (groups.get(mark.x) ?? []).concat(mark));
    return groups;
  });
  const fullest = new Map<number, Mark[]>();
  for (const groups of byX)
    for (const [x, marks] of groups) if (marks.length > (fullest.get(x)?.length ?? 0)) fullest.set(x, marks);
  const places = [...fullest].sort(([a], [b]) => a - b);
  return traces.map((trace, i) => ({
    ...trace,
    marks: places.flatMap(([x, marks]) =>
      marks.map((like, nth) => byX[i]?.get(x)?.[nth] ?? { ...like, y: null, color: trace.color }),
    ),
  }));
}

/** Whether it has bars on a scale of numbers or times, where a place that has none stays empty. */
export function hasScaledBars({ kind }: Shape, { scale }: Plot): boolean {
  return (kind === "bar" || kind === "histogram") && scale !== "category";
}

/** The stretch of the x axis that belongs to a mark's bar. A date's bar stands over its tick, and a bin lies between two. */
export function spanOf({ kind }: Shape, { scale, step = 1 }: Plot, { x, before }: Mark): [number, number] {
  if (before && (kind === "histogram" || scale === "number")) return [x, placeOf(before)];
  return [x - step / 2, x + step / 2];
}

/** For each mark of stacked traces, the sum of those beneath it. Negative values go down from zero. */
export function basesOf(traces: Trace[]): number[][] {
  const [above, below]: [number[], number[]] = [[], []];
  return traces.map(({ marks }) =>
    marks.map(({ y }, i) => {
      const sums = y !== null && y < 0 ? below : above;
      const base = sums[i] ?? 0;
      sums[i] = base + (y ?? 0);
      return base;
    }),
  );
}

/** What a mark's x is called. */
export function placeName({ label, before }: Mark): string {
  return before ? (periodName(label, before) ?? describeRange({ from: label, before })) : label;
}

/** The name of a whole month, quarter or year. */
function periodName(from: string, before: string): string | undefined {
  const [start, end] = [from, before].map((bound) => /^(\d{4})-(\d\d)-01$/.exec(bound));
  if (!start || !end) return undefined;
  const [year, month] = [Number(start[1]), Number(start[2])];
  const months = (Number(end[1]) - year) * 12 + Number(end[2]) - month;
  return { 1: from.slice(0, 7), 3: `${start[1]} Q${Math.ceil(month / 3)}`, 12: start[1] }[months];
}

/** What the categories are called on an axis or in a legend, where a bucket of time that has no name goes by its start. */
export function categoryNames({ categories, series }: Plot): string[] {
  const ends = new Map(series.flatMap(({ points }) => points.map(([x, , , before]) => [x, before])));
  return categories.map((from, i) => {
    const before = ends.get(i);
    return before ? (periodName(from, before) ?? boundLabel(from)) : from;
  });
}

export interface HeatScale {
  min: number;
  max: number;
  colorOf(value: number): string;
}

/** From pale to the accent colour. Values of both signs grow from zero, the negative ones towards orange. */
function heatScale({ series }: Plot, mode: ColorMode): HeatScale {
  let [min, max] = [Infinity, -Infinity];
  for (const { points } of series)
    for (const [, y] of points) if (y !== null) [min, max] = [Math.min(min, y), Math.max(max, y)];
  const ground = tokens[mode]["--background-color-default"] as string;
  const diverges = min < 0 && max > 0;
  function colorOf(value: number): string {
    const share = diverges ? Math.abs(value) / Math.max(-min, max) : (value - min) / (max - min);
    const strength = 0.1 + 0.9 * (Number.isNaN(share) ? 1 : share);
    return mix(ground, seriesColor(diverges && value < 0 ? 1 : 0, mode), strength);
  }
  return { min, max, colorOf };
}

export function channelsOf(color: string): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
}

function mix(from: string, to: string, share: number): string {
  const ends = channelsOf(to);
  const mixed = channelsOf(from).map((start, i) => Math.round(start + share * ((ends[i] as number) - start)));
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** The index of the mark with a value that is nearest to x, or -1. `at` gives a mark's place. */
export function nearest(marks: Mark[], x: number, at = (mark: Mark) => mark.x): number {
  let best = -1;
  let least = Infinity;
  for (const [i, mark] of marks.entries()) {
    const distance = Math.abs(at(mark) - x);
    if (mark.y !== null && distance < least) [best, least] = [i, distance];
  }
  return best;
}
