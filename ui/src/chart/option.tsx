// A chart as ECharts takes it. Whatever the agent wrote goes in as data or comes out of a function, never as
// a template or as markup.

import type { EChartsOption, TooltipComponentOption } from "echarts";
import { render } from "preact";
import { formatValue, tickFormat } from "../data/format";
import { tokens } from "../theme/tokens";
import { FONT_SIZE, type Layout, liesFlat } from "./layout";
import { categoryNames, hasScaledBars, type Mark, placeName, type Spot, spanOf } from "./marks";
import { seriesOf } from "./series";

const DAY = 86_400_000;
/** Over a longer time than this, in milliseconds, the ticks are whole months. */
const MONTHS_FROM = 150 * DAY;

export function optionOf(layout: Layout): EChartsOption {
  return {
    animation: false,
    useUTC: true,
    textStyle: { fontFamily: tokens[layout.mode]["--font-sans"], fontSize: FONT_SIZE },
    tooltip: tooltip(layout),
    ...(layout.node.kind === "pie" ? {} : axes(layout)),
    series: seriesOf(layout),
  };
}

function axes(layout: Layout): EChartsOption {
  const { node, plot, traces, mode, width } = layout;
  const token = tokens[mode];
  const flat = liesFlat(layout);
  const axisLabel = { color: token["--text-color-muted"], fontSize: FONT_SIZE, hideOverlap: true };
  const bare = { axisLine: { show: false }, axisTick: { show: false }, splitLine: { show: false } };
  const title = (name: string | undefined) => ({
    name,
    nameLocation: "middle",
    nameTextStyle: axisLabel,
    nameGap: 26,
  });
  const names = (data: string[], inverse: boolean) => ({
    type: "category",
    data,
    boundaryGap: node.kind !== "line" && node.kind !== "area",
    inverse,
    axisLabel: { ...axisLabel, width: Math.max(90, width / 3), overflow: "truncate" },
  });
  // A scatter plot has two measures, and nothing else says which is which.
  const scatter = node.kind === "scatter";
  const along = {
    ...bare,
    ...title(node.x_label ?? (scatter || node.kind === "histogram" ? node.x : undefined)),
    ...(plot.scale === "category" ? names(categoryNames(plot), flat) : scaleOf(layout, axisLabel)),
  };
  const values = traces.flatMap(({ marks }) => marks.map(({ y }) => y ?? 0));
  const measure = {
    type: "value",
    // Length stands for the value of a bar or an area, which must therefore start at zero.
    scale: scatter || (node.kind === "line" && !node.stacked),
    splitNumber: 4,
    minInterval: node.aggregate === "count" || node.y.length === 0 ? 1 : 0,
    splitLine: { lineStyle: { color: token["--border-color-default"] } },
    axisLabel: { ...axisLabel, formatter: tickFormat(values, plot.unit) },
  };
  const across = {
    ...bare,
    ...title(node.y_label ?? (scatter && node.y.length === 1 ? node.y[0] : undefined)),
    ...(node.kind === "heatmap"
      ? names(
          traces.map(({ name }) => name),
          true,
        )
      : measure),
  };
  return {
    grid: { left: 0, right: 10, top: 8, bottom: 3, outerBoundsMode: "same", outerBoundsContain: "all" },
    xAxis: flat ? across : along,
    yAxis: flat ? along : across,
  } as EChartsOption;
}

/** An x axis of numbers or times. */
function scaleOf({ node, plot, traces, width }: Layout, label: object): object {
  const marks = traces.flatMap((trace) => trace.marks);
  const places = marks.map(({ x }) => x);
  const bars = hasScaledBars(node, plot);
  const reach = bars ? marks.flatMap((mark) => spanOf(node, plot, mark)) : places;
  const min = reach.reduce((a, b) => Math.min(a, b), Infinity);
  const max = reach.reduce((a, b) => Math.max(a, b), -Infinity);
  // Half a bar beyond the last value is no place for a label.
  const ends = bars && !places.includes(min) ? { showMinLabel: false, showMaxLabel: false } : {};
  if (plot.scale === "time") {
    const monthly = ["month", "quarter", "year"].includes(plot.bucket ?? "");
    const month = monthly || max - min > MONTHS_FROM ? "{MMM}" : "{MMM} {d}";
    return {
      type: "time",
      ...(bars && { min, max }),
      splitNumber: Math.max(2, Math.floor(width / 110)),
      minInterval: plot.bucket === "year" ? 366 * DAY : monthly ? 32 * DAY : plot.days ? DAY : undefined,
      axisLabel: { ...label, ...ends, formatter: { month, day: "{MMM} {d}" } },
    };
  }
  // A number along the x axis is often a year, which takes no separator.
  const years = !plot.xUnit && places.every((x) => x > 1000 && x < 3000);
  const format = tickFormat(places, plot.xUnit);
  return {
    type: "value",
    ...(node.kind === "scatter" ? { scale: true } : bars ? { min, max } : { min: "dataMin", max: "dataMax" }),
    minInterval: places.every(Number.isInteger) ? 1 : 0,
    axisLabel: {
      ...label,
      ...ends,
      formatter: (tick: number) => (years && Number.isInteger(tick) ? String(tick) : format(tick)),
    },
  };
}

/** Whether the pointer must be on a mark to mean it. On the other kinds, it means the nearest. */
export function isPrecise({ kind }: Layout["node"]): boolean {
  return kind === "pie" || kind === "scatter" || kind === "heatmap";
}

function tooltip({ node, plot, traces, mode }: Layout): TooltipComponentOption {
  const token = tokens[mode];
  return {
    trigger: isPrecise(node) ? "item" : "axis",
    confine: true,
    transitionDuration: 0,
    className: "chart-tip",
    backgroundColor: token["--background-color-default"],
    borderColor: token["--easel-border-strong"],
    borderRadius: 7,
    padding: [6, 10],
    textStyle: { color: token["--text-color-default"], fontSize: 12.5 },
    axisPointer: {
      type: node.kind === "bar" && plot.scale === "category" ? "shadow" : "line",
      lineStyle: { color: token["--easel-border-strong"], type: "solid" },
      shadowStyle: { color: token["--text-color-muted"], opacity: 0.1 },
    },
    formatter(params) {
      const rows = ([params].flat() as Spot[]).flatMap(({ seriesIndex, dataIndex }) => {
        const trace = traces[seriesIndex];
        const mark = trace?.marks[dataIndex];
        return trace && mark && mark.y !== null ? [{ name: trace.name, mark }] : [];
      });
      const element = document.createElement("div");
      render(<Tip rows={rows} unit={plot.unit} />, element);
      return rows.length > 0 ? element : "";
    },
  };
}

function Tip({ rows, unit }: { rows: { name: string; mark: Mark }[]; unit: string | undefined }) {
  return (
    <>
      <strong>{rows[0] && placeName(rows[0].mark)}</strong>
      {rows.map(({ name, mark }) => (
        <p>
          <span class="dot" style={{ background: mark.color }} />
          <span>{name}</span> <strong>{formatValue(mark.y ?? 0, unit)}</strong>
        </p>
      ))}
    </>
  );
}
