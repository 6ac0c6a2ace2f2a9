import "./chart.css";
import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { ChartNode } from "../components.gen";
import { useSeries } from "../data/series";
import { AnswerMark } from "../surface/button";
import { useLoaded } from "../surface/loading";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { type Entry, marksOf } from "./marks";
import { DEFAULT_HEIGHT, PlotView } from "./plot";

export function Chart({ node }: { node: ChartNode }) {
  const { plot, problem } = useSeries(node);
  const library = useLoaded(() => import("./echarts.lib"), []);
  const hidden = useScope().keep(node.key, () => signal<ReadonlySet<string>>(new Set()));
  const mode = colorMode.value;
  const marks = useMemo(
    () => plot && marksOf(node, plot, hidden.value, mode),
    [node, plot, hidden.value, mode],
  );

  const empty = plot?.series.every(({ points }) => points.length === 0);
  const toggle = (name: string) => {
    const names = new Set(hidden.value);
    if (!names.delete(name)) names.add(name);
    hidden.value = names;
  };
  return (
    <figure class="figure panel chart">
      <figcaption>
        {node.title && (
          <span class="card-title" dir="auto">
            {node.title}
          </span>
        )}
        <AnswerMark control={node.key} />
        {marks && marks.legend.length > 1 && <Legend entries={marks.legend} onToggle={toggle} />}
      </figcaption>
      {problem && <p class="failure">{problem}</p>}
      {plot && marks && library.value && !empty ? (
        <PlotView node={node} plot={plot} traces={marks.traces} create={library.value.init} />
      ) : (
        !problem && (
          <p class="chart-empty text-caption" style={{ height: `${node.height ?? DEFAULT_HEIGHT}px` }}>
            {empty && "Nothing to plot yet."}
          </p>
        )
      )}
      {plot?.note && <p class="text-caption">{plot.note}</p>}
    </figure>
  );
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
