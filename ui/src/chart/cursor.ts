// Reading a chart with the keyboard and a screen reader.

import { formatValue } from "../data/format";
import { nearest, placeName, type Spot, type Trace } from "./marks";

/** Where a key takes the cursor, if it is one that moves it. Gaps are skipped. */
export function moved(traces: Trace[], from: Spot | null, key: string): Spot | undefined {
  const across = { ArrowUp: -1, ArrowDown: 1 }[key] ?? 0;
  const seriesIndex = from ? (from.seriesIndex + across + traces.length) % traces.length : 0;
  const marks = traces[seriesIndex]?.marks ?? [];
  const stops = marks.flatMap(({ y }, i) => (y === null ? [] : [i]));
  const x = from && traces[from.seriesIndex]?.marks[from.dataIndex]?.x;
  if (across) return { seriesIndex, dataIndex: nearest(marks, x ?? marks[0]?.x ?? 0) };

  const page = Math.ceil(stops.length / 10);
  const step = {
    ArrowLeft: -1,
    ArrowRight: 1,
    PageUp: -page,
    PageDown: page,
    Home: -Infinity,
    End: Infinity,
  }[key];
  if (step === undefined) return undefined;
  const to = (from ? stops.indexOf(from.dataIndex) : -1) + step;
  return { seriesIndex, dataIndex: stops[Math.min(Math.max(to, 0), stops.length - 1)] ?? -1 };
}

export function summary({ name, marks }: Trace, unit: string | undefined): string {
  const sorted = marks.filter(({ y }) => y !== null).sort((a, b) => (a.y as number) - (b.y as number));
  const [low, high] = [sorted[0], sorted.at(-1)].map(
    (mark) => mark && `${formatValue(mark.y ?? 0, unit)} at ${placeName(mark)}`,
  );
  return low ? `${name} runs from ${low} to ${high}.` : `${name} has no values.`;
}
