// Each kind's marks as ECharts takes them.

import type { CustomSeriesRenderItemAPI, SeriesOption } from "echarts";
import { formatShort } from "../data/format";
import { tokens } from "../theme/tokens";
import { cursorOf, FADED, FONT_SIZE, type Layout, liesFlat } from "./layout";
import {
  basesOf,
  channelsOf,
  hasScaledBars,
  isStacked,
  type Mark,
  placeName,
  spanOf,
  type Trace,
} from "./marks";

/** Up to this many points, a line shows each of them. */
const FEW_POINTS = 12;
/** In pixels. */
const WIDEST_BAR = 44;

export function seriesOf(layout: Layout): SeriesOption[] {
  const { node, plot, traces } = layout;
  if (hasScaledBars(node, plot)) return scaledBars(layout);
  const draw = node.kind === "pie" ? ring : node.kind === "heatmap" ? cells : points;
  return traces.map((trace, i) => draw(layout, trace, i));
}

function points(layout: Layout, trace: Trace): SeriesOption {
  const { node, traces, isChosen } = layout;
  const { color, marks } = trace;
  const flat = liesFlat(layout);
  const stacked = isStacked(node);
  const isLine = node.kind === "line" || node.kind === "area";
  // Size stands for nothing, so all series have the same.
  const most = Math.max(...traces.map(({ marks }) => marks.length));
  const common = {
    color,
    cursor: cursorOf(node),
    stack: stacked ? "all" : undefined,
    data: marks.map((mark) => {
      // Where a stacked line has no point, it runs along the one beneath, unmarked.
      if (mark.y === null && stacked && isLine) return { value: [mark.x, 0], symbol: "none" };
      const value = flat ? [mark.y, mark.x] : [mark.x, mark.y];
      return isChosen(trace, mark) ? value : { value, itemStyle: { opacity: FADED } };
    }),
  };
  if (node.kind === "scatter")
    return { ...common, type: "scatter", symbolSize: most * traces.length > 500 ? 4 : 8, progressive: 0 };
  if (!isLine) {
    const itemStyle = { borderRadius: stacked ? 0 : 2 };
    return { ...common, type: "bar", barMaxWidth: WIDEST_BAR, barGap: "12%", itemStyle };
  }
  // A point with a gap on either side has no line to show it.
  const alone =
    !stacked &&
    marks.some((mark, i) => mark.y !== null && marks[i - 1]?.y == null && marks[i + 1]?.y == null);
  const opacity = stacked && traces.length > 1 ? 0.3 : 0.1;
  return {
    ...common,
    type: "line",
    symbol: "circle",
    symbolSize: most > 200 ? 4 : 6,
    showSymbol: alone || marks.length <= FEW_POINTS,
    lineStyle: { width: most > 200 ? 1.25 : 2 },
    areaStyle: node.kind === "area" ? { opacity } : undefined,
  };
}

type Pixel = [x: number, y: number];

/** A series whose marks are drawn one by one. Each row of `data` has an x, and then the y's that the axis must reach. */
function custom(
  { node }: Layout,
  { color, marks }: Trace,
  data: (number | null)[][],
  draw: (mark: Mark, i: number, api: CustomSeriesRenderItemAPI) => object,
): SeriesOption {
  return {
    type: "custom",
    color,
    progressive: 0,
    encode: { x: 0, y: data[0]?.length === 3 ? [1, 2] : 1 },
    data,
    renderItem({ dataIndex }, api) {
      const mark = marks[dataIndex];
      return mark?.y == null ? null : { type: "rect", cursor: cursorOf(node), ...draw(mark, dataIndex, api) };
    },
  };
}

/** ECharts' own bars take their width from the gaps between them, and so cannot show a bin or leave a day empty. */
function scaledBars(layout: Layout): SeriesOption[] {
  const { node, plot, traces, isChosen } = layout;
  const bases = isStacked(node) ? basesOf(traces) : undefined;
  const lanes = bases ? 1 : traces.length;
  return traces.map((trace, t) => {
    const baseOf = (i: number) => bases?.[t]?.[i] ?? 0;
    const data = trace.marks.map((mark, i) => {
      const [from, to] = spanOf(node, plot, mark);
      return [(from + to) / 2, baseOf(i) + (mark.y ?? 0), baseOf(i)];
    });
    return custom(layout, trace, data, (mark, i, api) => {
      const [from, to] = spanOf(node, plot, mark);
      const [left, bottom] = api.coord([from, baseOf(i)]) as Pixel;
      const [right, top] = api.coord([to, baseOf(i) + (mark.y ?? 0)]) as Pixel;
      const room = right - left;
      const all =
        node.kind === "histogram" ? room - (room > 4 ? 1 : 0) : Math.min(room * 0.78, lanes * WIDEST_BAR);
      const width = all / lanes;
      return {
        shape: {
          x: left + (room - all) / 2 + (bases ? 0 : t * width),
          y: Math.min(top, bottom),
          width: Math.max(lanes > 1 ? width * 0.9 : width, 1),
          height: Math.abs(bottom - top),
          r: bases && traces.length > 1 ? 0 : 1.5,
        },
        style: { fill: mark.color, opacity: isChosen(trace, mark) ? 1 : FADED },
      };
    });
  });
}

/** One row of a heatmap. A cell that has room also says its value. */
function cells(layout: Layout, trace: Trace, row: number): SeriesOption {
  const data = trace.marks.map(({ x }) => [x, row]);
  return custom(layout, trace, data, (mark, _, api) => {
    const [x, y] = api.coord([mark.x, row]) as Pixel;
    const [across, down] = (api.size as (of: number[]) => Pixel)([1, 1]);
    const gap = Math.min(across, down) > 8 ? 2 : 0;
    const text = formatShort(mark.y ?? 0, layout.plot.unit);
    const [red = 0, green = 0, blue = 0] = channelsOf(mark.color);
    const fill = 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? "#000000" : "#ffffff";
    const chosen = layout.isChosen(trace, mark);
    const shown = chosen && across >= 44 && across > text.length * 7 && down >= 18;
    return {
      shape: {
        x: x - (across - gap) / 2,
        y: y - (down - gap) / 2,
        width: across - gap,
        height: down - gap,
        r: gap,
      },
      style: { fill: mark.color, opacity: chosen ? 1 : FADED },
      textConfig: { position: "inside" },
      textContent: {
        type: "text",
        style: {
          text: shown ? text : "",
          fill,
          fontSize: FONT_SIZE,
          fontFamily: tokens.light["--font-sans"],
        },
      },
    };
  });
}

/** Several series are rings, the first outermost. */
function ring({ node, plot, traces, mode, width, isChosen }: Layout, trace: Trace, i: number): SeriesOption {
  const token = tokens[mode];
  const thickness = (traces.length > 1 ? 56 : 32) / traces.length;
  const outer = 80 - i * thickness;
  // Averages and extremes add up to nothing that a slice could be a share of.
  const shares = !node.aggregate || node.aggregate === "sum" || node.aggregate === "count";
  return {
    type: "pie",
    radius: [`${outer - thickness}%`, `${outer}%`],
    cursor: cursorOf(node),
    minShowLabelAngle: 6,
    percentPrecision: 1,
    itemStyle: { borderColor: token["--background-color-default"], borderWidth: 2, borderRadius: 4 },
    label: {
      show: i === 0,
      color: token["--text-color-default"],
      fontSize: 12,
      formatter({ dataIndex, percent }) {
        const mark = trace.marks[dataIndex] as Mark;
        const amount = shares ? `${percent}%` : formatShort(mark.y ?? 0, plot.unit);
        return width > 480 ? `${placeName(mark)}\n${amount}` : amount;
      },
      lineHeight: 15,
    },
    labelLine: { show: i === 0, length: 8, length2: 8, lineStyle: { color: token["--easel-border-strong"] } },
    data: trace.marks.map((mark) => ({
      value: mark.y ?? 0,
      itemStyle: { color: mark.color, opacity: isChosen(trace, mark) ? 1 : FADED },
    })),
  };
}
