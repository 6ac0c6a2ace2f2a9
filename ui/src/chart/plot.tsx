import type { EChartsType } from "echarts/core";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChartNode } from "../components.gen";
import { isSecondPress } from "../once";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import type { Plot } from "../wire";
import type { init } from "./echarts.lib";
import { formatValue, isStacked, nearest, type Spot, type Trace } from "./marks";
import { liesFlat, optionOf } from "./option";

export const DEFAULT_HEIGHT = 240;
const FLAT_BAR_HEIGHT = 24;

interface Props {
  node: ChartNode;
  plot: Plot;
  traces: Trace[];
  create: typeof init;
}

/** The drawing itself. The pointer and the arrow keys each pick a mark, and a click or Enter sends it. */
export function PlotView({ node, plot, traces, create }: Props) {
  const scope = useScope();
  const hint = useId();
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<EChartsType>(null);
  const hovered = useRef<Spot>(null);
  const cursor = useRef<Spot>(null);
  const [width, setWidth] = useState(0);
  const [spoken, setSpoken] = useState("");
  const mode = colorMode.value;
  const flat = liesFlat(node, plot, width);
  const height = node.height ?? Math.max(DEFAULT_HEIGHT, flat ? plot.categories.length * FLAT_BAR_HEIGHT : 0);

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
    if (width === 0) return;
    chart.current?.resize({ width, height });
    chart.current?.setOption(optionOf({ node, plot, traces, mode, width }), {
      replaceMerge: ["series", "grid", "xAxis", "yAxis"],
    });
  }, [traces, width, height]);

  const markAt = (spot?: Spot | null) => spot && traces[spot.seriesIndex]?.marks[spot.dataIndex];

  function send(spot?: Spot | null) {
    const mark = markAt(spot);
    if (!node.action || !spot || mark?.y == null) return;
    const point = { x: mark.label, y: mark.y, series: traces[spot.seriesIndex]?.name ?? "" };
    scope.act({ ...node, label: mark.label }, { point });
  }

  /** A line is too thin to hit, so a click anywhere in the grid takes the mark that is nearest. */
  function spotNear({ clientX, clientY }: MouseEvent): Spot | undefined {
    const box = (host.current as HTMLElement).getBoundingClientRect();
    const pixel = [clientX - box.x, clientY - box.y];
    if (!chart.current?.containPixel("grid", pixel)) return undefined;
    const values = chart.current.convertFromPixel("grid", pixel) as number[];
    const [x = 0, y = 0] = flat ? values.toReversed() : values;
    let top = 0;
    const candidates = traces.flatMap(({ marks }, seriesIndex) => {
      const dataIndex = nearest(marks, x);
      const mark = marks[dataIndex];
      if (mark?.y == null) return [];
      const bottom = isStacked(node) ? top : mark.y;
      top = isStacked(node) ? top + mark.y : mark.y;
      return [{ seriesIndex, dataIndex, dx: Math.abs(mark.x - x), dy: Math.max(bottom - y, y - top, 0) }];
    });
    return candidates.sort((a, b) => a.dx - b.dx || a.dy - b.dy)[0];
  }

  function onClick(event: MouseEvent) {
    if (isSecondPress(event)) return;
    const precise = node.kind === "pie" || node.kind === "scatter";
    send(hovered.current ?? (precise ? undefined : spotNear(event)));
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
    setSpoken(`${mark.label}, ${traces[spot.seriesIndex]?.name}: ${formatValue(mark.y)}`);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    const from = markAt(cursor.current) ? cursor.current : null;
    const to = moved(traces, from, event.key);
    if (to) point(to);
    else if (event.key === "Escape") point(null);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat && !isSecondPress(event)) send(from);
    event.preventDefault();
  }

  return (
    <>
      <div
        ref={host}
        class="chart-plot"
        style={{ height: `${height}px` }}
        data-clickable={!!node.action}
        role="application"
        aria-roledescription={`${node.kind} chart`}
        aria-label={node.title ?? `${node.y.join(", ") || "Count"} by ${node.x}`}
        aria-describedby={hint}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move through its points
        tabIndex={0}
        onClick={onClick}
        onKeyDown={onKeyDown}
        onBlur={() => point(null)}
      />
      <p id={hint} hidden>
        {traces.slice(0, 5).map(summary).join(" ")} Left and Right read the points
        {traces.length > 1 && ", Up and Down change the series"}
        {node.action && ", and Enter sends one to the agent"}.
      </p>
      <p class="visually-hidden" aria-live="polite">
        {spoken}
      </p>
    </>
  );
}

/** Where a key takes the cursor, if it is one that moves it. Gaps are skipped. */
function moved(traces: Trace[], from: Spot | null, key: string): Spot | undefined {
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

function summary({ name, marks }: Trace): string {
  const sorted = marks.filter(({ y }) => y !== null).sort((a, b) => (a.y as number) - (b.y as number));
  const [low, high] = [sorted[0], sorted.at(-1)].map(
    (mark) => mark && `${formatValue(mark.y ?? 0)} at ${mark.label}`,
  );
  return low ? `${name} runs from ${low} to ${high}.` : `${name} has no values.`;
}
