// A chart. The server works out its points, from a file or from the node's own rows: internal/dataset/plot.go.

import "./chart.css";
import { signal, useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { ChartNode } from "../components.gen";
import { useAnswer } from "../data/answer";
import { formatShort } from "../data/format";
import { Notes } from "../data/notes";
import { useFilters } from "../filters/active";
import { lazy } from "../lazy";
import { PinButton } from "../pins/board";
import { AnswerMark } from "../surface/button";
import { useLoaded } from "../surface/loading";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import type { Plot } from "../wire";
import { type Entry, type HeatScale, marksOf } from "./marks";
import { DEFAULT_HEIGHT, nameOf, PlotView } from "./plot";

const Numbers = lazy(async () => (await import("./numbers")).Numbers);

export function Chart({ node }: { node: ChartNode }) {
  const scope = useScope();
  const { clauses: filters } = useFilters();
  const answer = useAnswer({ type: "series", surface: scope.id, key: node.key, filters }, node);
  const { value, stale } = answer;
  // The last plot stays through a failure, and is drawn as the node that it answered asked.
  const last = useRef<{ plot?: Plot; drawn: ChartNode }>({ drawn: node });
  if (value?.plot) last.current = { plot: value.plot, drawn: answer.about ?? node };
  const { plot, drawn } = last.current;
  const problem = answer.error ?? value?.problem;
  const library = useLoaded(() => import("./echarts.lib"), []);
  const kept = scope.keep(`chart ${node.key}`, () => ({
    hidden: signal<ReadonlySet<string>>(new Set()),
    tabulated: signal(false),
    colored: [] as string[],
  }));
  const { hidden, tabulated } = kept;
  const mode = colorMode.value;
  const filtered = filters.some(({ by }) => by !== node.key);
  const marks = useMemo(() => {
    if (!filtered && !stale) kept.colored = [];
    return plot && marksOf(drawn, plot, { hidden: hidden.value, mode, colored: kept.colored });
  }, [drawn, plot, hidden.value, mode]);

  const placing = useSignal(false);
  const partial = filtered || stale || hidden.value.size > 0;
  const empty = plot?.series.every(({ points }) => points.length === 0);
  const height = `${node.height ?? DEFAULT_HEIGHT}px`;
  const toggle = (name: string) => {
    const names = new Set(hidden.value);
    if (!names.delete(name)) names.add(name);
    hidden.value = names;
  };

  function body() {
    if (plot && !empty && tabulated.value) return <Numbers name={nameOf(drawn)} plot={plot} />;
    if (plot && !empty && marks && library.value)
      return (
        <PlotView
          node={drawn}
          plot={plot}
          traces={marks.traces}
          create={library.value.init}
          {...{ placing, partial }}
        />
      );
    if (problem) return null;
    return (
      <p class="chart-empty text-caption" style={{ height }}>
        {empty && (filtered ? "No rows match the filters." : "Nothing to plot yet.")}
      </p>
    );
  }

  const key = tabulated.value || empty ? undefined : marks;
  return (
    <figure class="figure panel chart" style={{ "--height": height }} aria-busy={stale && !problem}>
      <figcaption>
        <div>
          {node.title && (
            <span class="card-title" dir="auto">
              {node.title}
            </span>
          )}
          <AnswerMark control={node.key} />
          {key && key.legend.length > 1 && <Legend entries={key.legend} onToggle={toggle} />}
          {key?.heat && <HeatKey scale={key.heat} unit={plot?.unit} />}
        </div>
        {key && <PinButton placing={placing} name={nameOf(drawn)} quiet />}
        <button
          type="button"
          class="table-tool"
          title="Show its numbers as a table"
          aria-pressed={tabulated.value}
          onClick={() => {
            tabulated.value = !tabulated.value;
          }}
        >
          Data
        </button>
      </figcaption>
      {problem && <p class="failure">{problem}</p>}
      <div data-stale={!!plot && (stale || !value?.plot)}>{body()}</div>
      <Notes reading={value} notes={plot && notesOf(drawn, plot)} />
    </figure>
  );
}

function notesOf({ kind }: ChartNode, { notes = [], zone, series }: Plot): string[] {
  const negative = kind === "pie" && series.some(({ points }) => points.some(([, y]) => y !== null && y < 0));
  return [
    ...notes,
    ...(negative ? ["Negative values have no slice; Data lists them."] : []),
    ...(zone ? [`Times are in ${zone}.`] : []),
  ];
}

function Legend({ entries, onToggle }: { entries: Entry[]; onToggle(name: string): void }) {
  return (
    <fieldset class="chart-legend" aria-label="Legend">
      {entries.map(({ name, color, shown }) => (
        <button key={name} type="button" title={name} aria-pressed={shown} onClick={() => onToggle(name)}>
          <span class="dot" style={{ "--color": color }} />
          <span dir="auto">{name || "(blank)"}</span>
        </button>
      ))}
    </fieldset>
  );
}

function HeatKey({ scale: { min, max, colorOf }, unit }: { scale: HeatScale; unit: string | undefined }) {
  if (min > max) return null;
  const stops = Array.from({ length: 11 }, (_, i) => colorOf(min + (i * (max - min)) / 10));
  return (
    <span class="chart-heat text-caption">
      {formatShort(min, unit)}
      <span role="img" aria-label="to" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
      {formatShort(max, unit)}
    </span>
  );
}
