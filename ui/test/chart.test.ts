import assert from "node:assert/strict";
import { test } from "node:test";
import type { CustomSeriesOption } from "echarts";
import { init } from "../src/chart/echarts.lib";
import { type Layout, liesFlat } from "../src/chart/layout";
import { marksOf, placeName } from "../src/chart/marks";
import { optionOf } from "../src/chart/option";
import { choiceOf, combined, isChosen } from "../src/chart/picks";
import type { ChartNode } from "../src/components.gen";
import { timeBound } from "../src/filters/clause";
import type { Plot, PlotSeries } from "../src/wire";

const DAY = 86_400_000;
const KINDS = ["line", "area", "bar", "scatter", "pie", "histogram", "heatmap"] as const;

/** Returns a function that gives whole numbers below a limit. */
function seeded(seed: number) {
  let state = seed * 2_654_435_761;
  return (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** A chart with what has misled one before: series that lack points, gaps, repeated x's, negative values and notes. */
function randomChart(seed: number): Layout & { hidden: Set<string> } {
  const below = seeded(seed);
  const kind = KINDS[seed % KINDS.length] as ChartNode["kind"];
  const scales = kind === "pie" || kind === "heatmap" ? 1 : 3;
  const scale = (["category", "number", "time"] as const)[
    kind === "histogram" ? 1 + below(2) : below(scales)
  ];
  const bucketed = kind === "histogram" || (scale !== "category" && below(2) === 0);
  const step = scale === "time" ? DAY : scale === "number" ? 5 : 1;
  const label = (x: number) =>
    scale === "time" ? timeBound(x, true) : scale === "number" ? `${x}` : `name ${x}`;
  const places = Array.from({ length: 1 + below(14) }, (_, i) => i * step);
  const repeats = scale !== "category" && !bucketed && kind !== "bar";
  const series = Array.from({ length: 1 + below(below(12) ? 4 : 26) }, (_, i): PlotSeries => {
    const xs = places.flatMap((x) => Array<number>([0, 1, 1, repeats ? 2 : 1][below(4)] as number).fill(x));
    const y = () => (below(8) ? (below(400) - 80) / 4 : null);
    return {
      name: `series ${i}`,
      value: `series ${i}`,
      points: xs.map((x) => (bucketed ? [x, y(), label(x), label(x + step)] : [x, y(), label(x)])),
    };
  });
  const categories = scale === "category" ? places.map(label) : [];
  const notes = below(2) ? ["Something was left out."] : [];
  const plot = {
    scale,
    categories,
    values: categories,
    series,
    step,
    notes,
    rows: 0,
    x: "x",
    days: true,
  } as Plot;
  const node = { kind, stacked: below(2) === 0, x: "x", y: ["y"] } as ChartNode;
  const hidden = new Set(
    kind !== "pie" && kind !== "heatmap" && series.length > 1 && below(2) ? ["series 1"] : [],
  );
  const { traces } = marksOf(node, plot, { hidden, mode: "light", colored: [] });
  return { node, plot, traces, hidden, mode: "light", width: 300 + below(600), isChosen: () => true };
}

interface SeriesData {
  count(): number;
  get(dimension: string, index: number): number;
  getCalculationInfo(name: string): string | undefined;
}

/** Each series' marks as ECharts has laid them out: where they are along x, and how much they stand for. */
function drawn(layout: Layout): [x: number, y: number][][] {
  const chart = init(null, null, { renderer: "svg", ssr: true, width: layout.width, height: 300 });
  const option = optionOf(layout);
  chart.setOption(option);
  const model = (chart as unknown as { getModel(): { getSeries(): { getData(): SeriesData }[] } }).getModel();
  const [along, across] = liesFlat(layout) ? ["y", "x"] : ["x", "y"];
  const marks = model.getSeries().map((series, s) => {
    const data = series.getData();
    const given = (option.series as CustomSeriesOption[])[s] as CustomSeriesOption;
    return Array.from({ length: data.count() }, (_, i): [number, number][] => {
      const own = layout.traces[s]?.marks[i];
      if (layout.node.kind === "pie") return [[own?.x as number, data.get("value", i)]];
      if (given.type === "custom") return rectangle(layout, given, i);
      if ((given.data as { symbol?: string }[])[i]?.symbol === "none") {
        assert.equal(data.get("y", i), 0, "a missing point adds to its stack");
        return [];
      }
      const [top, base] = ["stackResultDimension", "stackedOverDimension"].map((name) => {
        const dimension = data.getCalculationInfo(name);
        return dimension ? data.get(dimension, i) : undefined;
      });
      const y = top === undefined ? data.get(across as string, i) : top - (base || 0);
      return Number.isNaN(y) ? [] : [[data.get(along as string, i), y]];
    }).flat();
  });
  chart.dispose();
  return marks;
}

/** Reads a bar's place and height, or a cell's place and text, from what is drawn for it. A value is a pixel here. */
function rectangle(
  { node, plot }: Layout,
  series: CustomSeriesOption,
  dataIndex: number,
): [number, number][] {
  const scale = 100 / (plot.step as number);
  const api = { coord: ([x = 0, y = 0]) => [x * scale, -y], size: () => [100, 100] };
  const element = series.renderItem?.({ dataIndex } as never, api as never) as {
    shape: { x: number; y: number; width: number; height: number };
    textContent: { style: { text: string } };
  } | null;
  if (!element) return [];
  const { x, y, width, height } = element.shape;
  const between =
    plot.series.some(({ points }) => points[0]?.[3]) &&
    (node.kind === "histogram" || plot.scale === "number");
  const place = (between ? Math.floor : Math.round)((x + width / 2) / 100) * (plot.step as number) + 0;
  if (node.kind === "heatmap") return [[place, Number(element.textContent.style.text)]];
  return [[place, (y >= 0 ? -height : height) + 0]];
}

test("every mark that is drawn is a value that the server sent, and none is left out", () => {
  for (let seed = 1; seed <= 140; seed++) {
    const layout = randomChart(seed);
    const { node, plot, hidden } = layout;
    const shown = (y: number) => (node.kind === "heatmap" ? Number(y.toPrecision(3)) : y);
    const sent = plot.series
      .filter(({ name }) => !hidden.has(name))
      .map(({ points }) =>
        points.flatMap(([x, y]) => (y === null || (node.kind === "pie" && y <= 0) ? [] : [[x, shown(y)]])),
      );
    assert.deepEqual(drawn(layout), sent, `seed ${seed}, a ${node.kind} on a ${plot.scale} scale`);
  }
});

test("a filter that is made from some marks leaves in those marks, and what lies between them", () => {
  for (let seed = 1; seed <= 280; seed++) {
    const { plot, traces } = randomChart(seed);
    const [trace] = traces;
    const [first, last] = [trace?.marks[1], trace?.marks[4]];
    if (!trace || !first || !last) continue;
    const choice = combined(choiceOf(plot, [last]), choiceOf(plot, [first]), true);
    for (const mark of trace.marks) {
      const wanted: boolean =
        plot.scale === "category" ? mark === first || mark === last : mark.x >= first.x && mark.x <= last.x;
      for (const exclude of [false, true])
        assert.equal(
          isChosen(plot, [{ ...choice, column: "x", exclude }], trace, mark),
          wanted !== exclude,
          `seed ${seed}`,
        );
    }
  }
});

test("no two slices share a colour, Other filters by the rest, and a filter recolours nothing", () => {
  const pie = (names: string[]) =>
    ({
      x: "x",
      rows: names.length,
      scale: "category",
      categories: names,
      values: names.map((name) => (name === "Other" ? null : name)),
      series: [{ name: "n", points: names.map((name, i) => [i, 1, name]) }],
    }) as Plot;
  const look = { hidden: new Set<string>(), mode: "light" as const, colored: [] };
  const all = pie([..."abcdefghijk", "Other"]);
  const { legend, traces } = marksOf({ kind: "pie" }, all, look);
  assert.equal(new Set(legend.map(({ color }) => color)).size, 12);
  assert.deepEqual(choiceOf(all, traces[0]?.marks.slice(-1) ?? []), {
    values: [..."abcdefghijk"],
    exclude: true,
  });
  assert.deepEqual(marksOf({ kind: "pie" }, pie(["c", "k"]), look).legend, [legend[2], legend[10]]);
});

test("a pie's buckets have colours and names of their own", () => {
  const points: PlotSeries["points"] = [
    [0, 1, "2026-02-01", "2026-03-01"],
    [1, 1, "2026-10-01", "2027-01-01"],
    [2, 1, "2026-01-01", "2027-01-01"],
    [3, 1, "2026-06-01", "2026-06-08"],
    [4, 1, "Other"],
  ];
  const categories = points.map(([, , label]) => label);
  const plot = {
    scale: "category",
    categories,
    values: points.map(() => null),
    series: [{ name: "n", points }],
  };
  const { legend, traces } = marksOf({ kind: "pie" }, plot as Plot, {
    hidden: new Set(),
    mode: "light",
    colored: [],
  });
  assert.equal(new Set(legend.map(({ color }) => color)).size, points.length);
  assert.deepEqual(traces[0]?.marks.map(placeName), [
    "2026-02",
    "2026 Q4",
    "2026",
    "2026-06-01 to 2026-06-07",
    "Other",
  ]);
});
