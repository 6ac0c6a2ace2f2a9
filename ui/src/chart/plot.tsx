import type { Signal } from "@preact/signals";
import type { EChartsType } from "echarts/core";
import { useCallback, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChartNode } from "../components.gen";
import { formatValue } from "../data/format";
import { useFilters } from "../filters/active";
import { isSecondPress } from "../once";
import { Board } from "../pins/board";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import type { Plot } from "../wire";
import { moved, summary } from "./cursor";
import { type Stretch, useDrag } from "./drag";
import type { init } from "./echarts.lib";
import { groundOfChart } from "./ground";
import { type Layout, liesFlat } from "./layout";
import {
  basesOf,
  hasScaledBars,
  isStacked,
  type Mark,
  nearest,
  placeName,
  type Spot,
  spanOf,
  type Trace,
} from "./marks";
import { isPrecise, optionOf } from "./option";
import { type Choice, choiceOf, combined, isChosen, sameChoice } from "./picks";

export const DEFAULT_HEIGHT = 240;
/** Of a bar on its side, and of a heatmap's row. */
const ROW_HEIGHT = 24;

interface Props {
  node: ChartNode;
  plot: Plot;
  traces: Trace[];
  create: typeof init;
  /** Whether a pin is being placed. */
  placing: Signal<boolean>;
  /** Whether filters or the legend may be leaving marks out. */
  partial: boolean;
}

type Press = MouseEvent | KeyboardEvent;

/** The drawing itself. The pointer and the arrow keys each pick a mark, and a click or Enter sends it or filters by it. */
export function PlotView({ node, plot, traces, create, placing, partial }: Props) {
  const scope = useScope();
  const filters = useFilters();
  const hint = useId();
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<EChartsType>(null);
  const hovered = useRef<Spot>(null);
  const cursor = useRef<Spot>(null);
  const [width, setWidth] = useState(0);
  const [spoken, setSpoken] = useState("");
  const [band, setBand] = useState<Stretch>();
  const own = filters.clauses.filter(({ by }) => by === node.key);
  const filtering = !!node.filter && !filters.frozen;
  const layout: Layout = {
    node,
    plot,
    traces,
    width,
    mode: colorMode.value,
    isChosen: (trace, mark) => isChosen(plot, own, trace, mark),
  };
  const flat = liesFlat(layout);
  const rows = flat ? plot.categories.length : node.kind === "heatmap" ? traces.length + 1 : 0;
  const height = node.height ?? Math.max(DEFAULT_HEIGHT, rows * ROW_HEIGHT);
  const drag = useDrag(flat, filtering && node.kind !== "pie" ? chooseStretch : undefined);

  useLayoutEffect(() => {
    const element = host.current as HTMLElement;
    const made = create(element, null, { renderer: "svg", width: 1, height: 1 });
    made.on("mouseover", ({ seriesIndex = 0, dataIndex }) => {
      hovered.current = { seriesIndex, dataIndex };
    });
    made.on("mouseout", () => {
      hovered.current = null;
    });
    chart.current = made;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => {
      observer.disconnect();
      made.dispose();
    };
  }, []);

  useLayoutEffect(() => {
    const drawing = chart.current;
    if (width === 0 || !drawing) return;
    // Resizing draws all of it once more.
    if (drawing.getWidth() !== width || drawing.getHeight() !== height) drawing.resize({ width, height });
    drawing.setOption(optionOf(layout), { replaceMerge: ["series", "grid", "xAxis", "yAxis"] });
    setBand(chosenStretch());
  }, [traces, width, height, JSON.stringify(own)]);

  const ground = useCallback(
    () => groundOfChart(chart.current as EChartsType, layout, partial),
    [traces, width, height, partial],
  );

  const markAt = (spot?: Spot | null) => spot && traces[spot.seriesIndex]?.marks[spot.dataIndex];
  const allMarks = () => traces.flatMap(({ marks }) => marks);

  /** Where the middle of a mark is on the x axis. */
  function middle(mark: Mark): number {
    const [from, to] = hasScaledBars(node, plot) ? spanOf(node, plot, mark) : [mark.x, mark.x];
    return (from + to) / 2;
  }
  const pixelOf = (mark: Mark) =>
    chart.current?.convertToPixel(flat ? { yAxisIndex: 0 } : { xAxisIndex: 0 }, middle(mark)) as number;

  /** A line cannot fade in part, so a band shows the range that it filters by. */
  function chosenStretch(): Stretch | undefined {
    if ((node.kind !== "line" && node.kind !== "area") || !own.some(({ from }) => from)) return undefined;
    const range = own.map((clause) => ({ ...clause, exclude: false }));
    const pixels = traces.flatMap((trace) =>
      trace.marks.filter((mark) => isChosen(plot, range, trace, mark)).map(pixelOf),
    );
    pixels.sort((a, b) => a - b);
    return pixels.length > 0 ? [(pixels[0] as number) - 2, (pixels.at(-1) as number) + 2] : undefined;
  }

  /** Filters by a choice for each of some columns. Choosing the same again lifts the filter. */
  function choose(choices: [column: string, Choice][], { shiftKey, ctrlKey, metaKey, altKey }: Press): void {
    const changes = choices.map(([column, choice]) => {
      const old = filters.of(node.key, column);
      // Leaving out one cell of a heatmap is more than a filter for each column can say.
      const next = altKey && choices.length === 1 ? { ...choice, exclude: !choice.exclude } : choice;
      return { column, old, next: combined(old, next, shiftKey || ctrlKey || metaKey) };
    });
    const again = changes.every(({ old, next }) => sameChoice(old, next));
    filters.set(...changes.map(({ column, next }) => ({ ...(again ? {} : next), by: node.key, column })));
  }

  function chooseStretch([from, to]: Stretch, event: PointerEvent): void {
    const marks = allMarks().filter((mark) => pixelOf(mark) >= from && pixelOf(mark) <= to);
    if (marks.length > 0) choose([[plot.x, choiceOf(plot, marks)]], event);
  }

  function press(spot: Spot | null | undefined, event: Press): void {
    const mark = markAt(spot);
    const trace = spot && traces[spot.seriesIndex];
    if (!trace || mark?.y == null) return;
    if (filtering) {
      const choices: [string, Choice][] = [[plot.x, choiceOf(plot, [mark])]];
      if (node.kind === "heatmap" && plot.seriesColumn && trace.value !== undefined)
        choices.push([plot.seriesColumn, { values: [trace.value] }]);
      choose(choices, event);
    }
    if (node.action)
      scope.act({ ...node, label: mark.label }, { point: { x: mark.label, y: mark.y, series: trace.name } });
  }

  /** A line is too thin to hit, so a click anywhere in the grid takes the mark that is nearest. */
  function spotNear({ clientX, clientY }: MouseEvent): Spot | undefined {
    const box = (host.current as HTMLElement).getBoundingClientRect();
    const pixel = [clientX - box.x, clientY - box.y];
    if (!chart.current?.containPixel("grid", pixel)) return undefined;
    const values = chart.current.convertFromPixel("grid", pixel) as number[];
    const [x = 0, y = 0] = flat ? values.toReversed() : values;
    const bases = isStacked(node) ? basesOf(traces) : undefined;
    const candidates = traces.flatMap(({ marks }, seriesIndex) => {
      const dataIndex = nearest(marks, x, middle);
      const mark = marks[dataIndex];
      if (mark?.y == null) return [];
      const base = bases?.[seriesIndex]?.[dataIndex];
      const ends = base === undefined ? [mark.y] : [base, base + mark.y];
      const dy = Math.max(Math.min(...ends) - y, y - Math.max(...ends), 0);
      return [{ seriesIndex, dataIndex, dx: Math.abs(middle(mark) - x), dy }];
    });
    return candidates.sort((a, b) => a.dx - b.dx || a.dy - b.dy)[0];
  }

  function onClick(event: MouseEvent) {
    if (!isSecondPress(event))
      press(hovered.current ?? (isPrecise(node) ? undefined : spotNear(event)), event);
  }

  function point(spot: Spot | null) {
    chart.current?.dispatchAction({ type: "downplay" });
    cursor.current = spot;
    const mark = markAt(spot);
    if (!spot || mark?.y == null) {
      chart.current?.dispatchAction({ type: "hideTip" });
      return;
    }
    chart.current?.dispatchAction({ type: "highlight", ...spot });
    chart.current?.dispatchAction({ type: "showTip", ...spot });
    setSpoken(`${placeName(mark)}, ${traces[spot.seriesIndex]?.name}: ${formatValue(mark.y, plot.unit)}`);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    const from = markAt(cursor.current) ? cursor.current : null;
    const to = moved(traces, from, event.key);
    if (to) point(to);
    else if (event.key === "Escape") drag.cancel() || point(null);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat && !(node.action && isSecondPress(event))) press(from, event);
    event.preventDefault();
  }

  const stretch = drag.stretch ?? band;
  return (
    <div class="chart-frame" data-drags={drag.listeners && (flat ? "down" : "across")} {...drag.listeners}>
      <div
        ref={host}
        class="chart-plot"
        style={{ height: `${height}px` }}
        data-clickable={!!node.action || filtering}
        role="application"
        aria-roledescription={`${node.kind} chart`}
        aria-label={nameOf(node)}
        aria-describedby={hint}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move through its points
        tabIndex={0}
        onClick={onClick}
        onKeyDown={onKeyDown}
        onBlur={() => point(null)}
      />
      {stretch && (
        <div
          class="chart-band"
          data-excludes={!drag.stretch && own.some(({ exclude }) => exclude)}
          style={{ "--from": `${stretch[0]}px`, "--length": `${stretch[1] - stretch[0]}px` }}
        />
      )}
      {width > 0 && <Board spot={{ key: node.key }} name={nameOf(node)} ground={ground} placing={placing} />}
      <p id={hint} hidden>
        {traces
          .slice(0, 5)
          .map((trace) => summary(trace, plot.unit))
          .join(" ")}{" "}
        Left and Right read the points
        {traces.length > 1 && ", Up and Down change the series"}
        {node.action && ", and Enter sends one to the agent"}.
        {filtering && " Enter filters by a point, and Shift with Enter adds another."}
      </p>
      <p class="visually-hidden" aria-live="polite">
        {spoken}
      </p>
    </div>
  );
}

export function nameOf({ title, x, y }: ChartNode): string {
  return title ?? `${y.join(", ") || "Count"} by ${x}`;
}
