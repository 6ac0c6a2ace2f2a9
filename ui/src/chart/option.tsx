// A chart as ECharts takes it. Whatever the agent wrote goes in as data or comes out of a function, never as
// a template or as markup.

import type { EChartsOption, SeriesOption, TooltipComponentOption } from "echarts";
import { render } from "preact";
import type { ChartNode } from "../components.gen";
import { type ColorMode, tokens } from "../theme/tokens";
import type { Plot } from "../wire";
import { formatValue, isStacked, type Mark, type Spot, type Trace, tickFormat } from "./marks";

const FONT_SIZE = 11.5;
/** Up to this many points, a line shows each of them. */
const FEW_POINTS = 12;
/** Over a longer time than this, in milliseconds, the ticks are whole months. */
const MONTHS_FROM = 150 * 86_400_000;

interface Layout {
  node: ChartNode;
  plot: Plot;
  traces: Trace[];
  mode: ColorMode;
  width: number;
}

/** Bars lie on their side when their names would not fit beneath them. Dates and numbers can be skipped instead. */
export function liesFlat({ kind }: ChartNode, { categories }: Plot, width: number): boolean {
  if (kind !== "bar" || categories.length > 40 || categories.every((name) => /^\d/.test(name))) return false;
  const longest = Math.max(...categories.map((name) => name.length));
  return categories.length * (longest * FONT_SIZE * 0.58 + 8) > width - 50;
}

export function optionOf(layout: Layout): EChartsOption {
  const { node, traces, mode } = layout;
  return {
    animation: false,
    useUTC: true,
    textStyle: { fontFamily: tokens[mode]["--font-sans"], fontSize: FONT_SIZE },
    tooltip: tooltip(layout),
    ...(node.kind === "pie" ? {} : axes(layout)),
    series: traces.map((trace, i) => (node.kind === "pie" ? ring(layout, trace, i) : series(layout, trace))),
  };
}

function axes({ node, plot, traces, mode, width }: Layout): EChartsOption {
  const token = tokens[mode];
  const flat = liesFlat(node, plot, width);
  const axisLabel = { color: token["--text-color-muted"], fontSize: FONT_SIZE, hideOverlap: true };
  const lineStyle = { color: token["--border-color-default"] };
  const bare = { axisLine: { show: false }, axisTick: { show: false }, splitLine: { show: false } };
  // A scatter plot has two measures, and nothing else says which is which.
  const title = (label?: string, column?: string) => ({
    name: label ?? (node.kind === "scatter" ? column : undefined),
    nameLocation: "middle",
    nameTextStyle: axisLabel,
    nameGap: 26,
  });
  const marks = traces.flatMap((trace) => trace.marks);
  const places = marks.map(({ x }) => x);
  const first = places.reduce((a, b) => Math.min(a, b), Infinity);
  const month = places.some((x) => x - first > MONTHS_FROM) ? "{MMM}" : "{MMM} {d}";
  const span = node.kind === "scatter" ? { scale: true } : { min: "dataMin", max: "dataMax" };
  const along = {
    ...bare,
    ...title(node.x_label, node.x),
    ...{
      category: {
        type: "category",
        data: plot.categories,
        boundaryGap: node.kind === "bar" || node.kind === "scatter",
        inverse: flat,
        axisLabel: { ...axisLabel, width: Math.max(90, width / 3), overflow: "truncate" },
      },
      number: {
        type: "value",
        ...span,
        minInterval: places.every(Number.isInteger) ? 1 : 0,
        axisLabel: { ...axisLabel, formatter: placeFormat(places) },
      },
      time: {
        type: "time",
        splitNumber: Math.max(2, Math.floor(width / 130)),
        axisLabel: { ...axisLabel, formatter: { month, day: "{MMM} {d}" } },
      },
    }[plot.scale],
  };
  const value = {
    ...bare,
    ...title(node.y_label, node.y.length === 1 ? node.y[0] : undefined),
    type: "value",
    // Length stands for the value of a bar or an area, which must therefore start at zero.
    scale: node.kind === "scatter" || (node.kind === "line" && !node.stacked),
    splitNumber: 4,
    minInterval: node.aggregate === "count" ? 1 : 0,
    splitLine: { lineStyle },
    axisLabel: { ...axisLabel, formatter: tickFormat(marks.map(({ y }) => y ?? 0)) },
  };
  return {
    grid: { left: 0, right: 6, top: 8, bottom: 3, outerBoundsMode: "same", outerBoundsContain: "all" },
    xAxis: flat ? value : along,
    yAxis: flat ? along : value,
  } as EChartsOption;
}

/** A number along the x axis is often a year, which takes no separator. */
function placeFormat(places: number[]): (tick: number) => string {
  const format = tickFormat(places);
  const years = places.every((x) => x > 1000 && x < 3000);
  return (tick) => (years && Number.isInteger(tick) ? String(tick) : format(tick));
}

function series({ node, plot, traces, width }: Layout, { color, marks }: Trace): SeriesOption {
  const flat = liesFlat(node, plot, width);
  const stacked = isStacked(node);
  const common = {
    color,
    cursor: node.action ? "pointer" : "default",
    stack: stacked ? "all" : undefined,
    data: marks.map(({ x, size }) => (flat ? [size, x] : [x, size])),
  };
  switch (node.kind) {
    case "bar":
      return {
        ...common,
        type: "bar",
        barMaxWidth: 44,
        barGap: "12%",
        itemStyle: { borderRadius: stacked ? 0 : 2 },
      };
    case "scatter":
      return { ...common, type: "scatter", symbolSize: marks.length > 500 ? 4 : 8, progressive: 0 };
    default: {
      // A point with a gap on either side has no line to show it.
      const alone = marks.some(
        (mark, i) => mark.y !== null && marks[i - 1]?.size == null && marks[i + 1]?.size == null,
      );
      const opacity = stacked && traces.length > 1 ? 0.3 : 0.1;
      return {
        ...common,
        type: "line",
        symbol: "circle",
        symbolSize: marks.length > 200 ? 4 : 6,
        showSymbol: alone || marks.length <= FEW_POINTS,
        lineStyle: { width: marks.length > 200 ? 1.25 : 2 },
        areaStyle: node.kind === "area" ? { opacity } : undefined,
      };
    }
  }
}

/** Several series are rings, the first outermost. */
function ring({ node, traces, mode, width }: Layout, { marks }: Trace, i: number): SeriesOption {
  const token = tokens[mode];
  const thickness = (traces.length > 1 ? 56 : 32) / traces.length;
  const outer = 80 - i * thickness;
  return {
    type: "pie",
    radius: [`${outer - thickness}%`, `${outer}%`],
    cursor: node.action ? "pointer" : "default",
    minShowLabelAngle: 6,
    percentPrecision: 1,
    itemStyle: { borderColor: token["--background-color-default"], borderWidth: 2, borderRadius: 4 },
    label: {
      show: i === 0,
      color: token["--text-color-default"],
      fontSize: 12,
      formatter: ({ dataIndex, percent }) =>
        `${width > 480 ? `${marks[dataIndex]?.label}\n` : ""}${percent}%`,
      lineHeight: 15,
    },
    labelLine: { show: i === 0, length: 8, length2: 8, lineStyle: { color: token["--easel-border-strong"] } },
    data: marks.map(({ y, color }) => ({ value: y ?? 0, itemStyle: { color } })),
  };
}

function tooltip({ node, traces, mode }: Layout): TooltipComponentOption {
  const token = tokens[mode];
  return {
    trigger: node.kind === "pie" || node.kind === "scatter" ? "item" : "axis",
    confine: true,
    transitionDuration: 0,
    className: "chart-tip",
    backgroundColor: token["--background-color-default"],
    borderColor: token["--easel-border-strong"],
    borderRadius: 7,
    padding: [6, 10],
    textStyle: { color: token["--text-color-default"], fontSize: 12.5 },
    axisPointer: {
      type: node.kind === "bar" ? "shadow" : "line",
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
      render(<Tip rows={rows} />, element);
      return rows.length > 0 ? element : "";
    },
  };
}

function Tip({ rows }: { rows: { name: string; mark: Mark }[] }) {
  return (
    <>
      <strong>{rows[0]?.mark.label}</strong>
      {rows.map(({ name, mark }) => (
        <p>
          <span class="dot" style={{ background: mark.color }} />
          <span>{name}</span> <strong>{formatValue(mark.y ?? 0)}</strong>
        </p>
      ))}
    </>
  );
}
