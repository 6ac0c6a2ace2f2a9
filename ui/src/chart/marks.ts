// What a chart shows, apart from how ECharts draws it.

import type { ChartNode } from "../components.gen";
import { seriesColor } from "../theme/palette";
import type { ColorMode } from "../theme/tokens";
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
  /** How much it adds to its stack. */
  size: number | null;
  label: string;
  color: string;
}

/** A series that is in view. */
export interface Trace {
  name: string;
  color: string;
  marks: Mark[];
}

/** Where a mark is, as ECharts counts. */
export interface Spot {
  seriesIndex: number;
  dataIndex: number;
}

interface Marks {
  legend: Entry[];
  traces: Trace[];
}

/** Colours follow a name's place among all, so that hiding one entry recolours no other. */
export function marksOf(node: ChartNode, plot: Plot, hidden: ReadonlySet<string>, mode: ColorMode): Marks {
  const colorAt = (i: number) => seriesColor(i, mode);
  const pie = node.kind === "pie";
  const names = pie ? plot.categories : plot.series.map(({ name }) => name);
  // With a single entry there is no legend by which to bring it back.
  const legend = names.map((name, i) => ({
    name,
    color: colorAt(i),
    shown: names.length < 2 || !hidden.has(name),
  }));
  const mark = ([x, y, label]: Point, color: string): Mark => ({ x, y, size: y, label, color });

  if (pie) {
    const slices = (points: Point[]) => points.filter(([x, y]) => legend[x]?.shown && y !== null && y > 0);
    const traces = plot.series.map(({ name, points }) => ({
      name,
      color: colorAt(0),
      marks: slices(points).map((point) => mark(point, colorAt(point[0]))),
    }));
    return { legend, traces };
  }
  const traces = plot.series
    .map(({ name, points }, i) => ({
      name,
      color: colorAt(i),
      marks: points.map((p) => mark(p, colorAt(i))),
    }))
    .filter((_, i) => legend[i]?.shown);
  return {
    legend,
    traces: isStacked(node) ? aligned(traces, !!plot.note && plot.scale !== "category") : traces,
  };
}

export function isStacked({ stacked, kind }: ChartNode): boolean {
  return !!stacked && kind !== "scatter" && kind !== "pie";
}

/** Gives every trace a mark at every x. One that is missing adds nothing, unless it was only `thinned` away. */
function aligned(traces: Trace[], thinned: boolean): Trace[] {
  const labels = new Map(traces.flatMap(({ marks }) => marks.map(({ x, label }) => [x, label])));
  const places = [...labels].sort(([a], [b]) => a - b);
  return traces.map(({ name, color, marks }) => {
    const own = new Map(marks.map((mark) => [mark.x, mark]));
    let size = 0;
    const markAt = ([x, label]: [number, string]): Mark => {
      const y = own.get(x)?.y ?? null;
      size = y ?? (thinned ? size : 0);
      return { x, y, size, label, color };
    };
    return { name, color, marks: places.map(markAt) };
  });
}

/** The index of the mark with a value that is nearest to x, or -1. */
export function nearest(marks: Mark[], x: number): number {
  let best = -1;
  let least = Infinity;
  for (const [i, mark] of marks.entries()) {
    const distance = Math.abs(mark.x - x);
    if (mark.y !== null && distance < least) [best, least] = [i, distance];
  }
  return best;
}

const exact = new Intl.NumberFormat(undefined, {
  maximumFractionDigits: 3,
  maximumSignificantDigits: 4,
  roundingPriority: "morePrecision",
});
const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 6 });

export function formatValue(value: number): string {
  return exact.format(value);
}

/** Formats the ticks of an axis that has these values, all in one notation. */
export function tickFormat(values: number[]): (tick: number) => string {
  return (values.some((value) => Math.abs(value) >= 10_000) ? compact : exact).format;
}
