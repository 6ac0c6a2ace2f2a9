import type { ChartNode } from "../components.gen";
import type { ColorMode } from "../theme/tokens";
import type { Plot } from "../wire";
import type { Mark, Trace } from "./marks";

export const FONT_SIZE = 11.5;
/** The opacity of a mark that the chart's own filter leaves out. */
export const FADED = 0.22;

/** All that a drawing depends on. */
export interface Layout {
  node: ChartNode;
  plot: Plot;
  traces: Trace[];
  mode: ColorMode;
  width: number;
  isChosen(trace: Trace, mark: Mark): boolean;
}

/** Bars lie on their side when their names would not fit beneath them. Dates and numbers can be skipped instead. */
export function liesFlat({
  node,
  plot: { scale, categories },
  width,
}: Pick<Layout, "node" | "plot" | "width">): boolean {
  if (node.kind !== "bar" || scale !== "category" || categories.length > 40) return false;
  if (!node.sort && !node.limit && categories.every((name) => /^\d/.test(name))) return false;
  const longest = Math.max(...categories.map((name) => name.length));
  return categories.length * (longest * FONT_SIZE * 0.58 + 8) > width - 50;
}

export function cursorOf({ action, filter }: ChartNode): string {
  return action || filter ? "pointer" : "default";
}
