import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Column, TableNode } from "../components.gen";
import { useScope } from "../surface/scope";
import { layOut } from "./columns";
import { Grid } from "./grid";
import { inlineRows, type RowView } from "./rows";
import { toTsv } from "./tsv";
import "./table.css";

// What a table gains as it grows, by its number of rows.
const FILTER_ABOVE = 8;
const WINDOW_ABOVE = 25;
const CLIP_ABOVE = 200;

/** What the user has done to a table. */
function newState(rows: number) {
  return {
    /** By key, so that it follows its column when others come and go. */
    sort: signal<{ key: string; descending: boolean }>(),
    /** Undefined until the user types. From then on the field stays, however few rows are left. */
    filter: signal<string>(),
    wraps: signal(rows <= CLIP_ABOVE),
    place: { row: 0, inset: 0, left: 0 },
  };
}

export function Table({ node }: { node: TableNode }) {
  const scope = useScope();
  const state = scope.keep(`table ${node.key}`, () => newState(node.rows.length));
  const source = useMemo(() => inlineRows(node.rows), [node.rows]);
  const columns = useMemo(() => layOut(node.columns, source.sample), [node.columns, source]);

  const filter = state.filter.value;
  const chosen = state.sort.value;
  const column = columns.findIndex(({ key }) => key === chosen?.key);
  const sort = chosen && column >= 0 ? { column, descending: chosen.descending } : undefined;
  const view = useMemo(() => source.view(filter ?? "", sort), [source, filter, chosen, column]);

  const name = node.title || scope.title;
  const filters = source.total > FILTER_ABOVE || filter !== undefined;
  const windowed = source.total > WINDOW_ABOVE;
  const wraps = !windowed || state.wraps.value;

  /** Ascending, then descending, then as the agent sent it. */
  function cycleSort({ key }: Column) {
    const again = chosen?.key === key;
    state.sort.value = again && chosen.descending ? undefined : { key, descending: again };
  }

  return (
    <div class="panel table">
      {(node.title || filters) && (
        <div class="table-bar">
          {node.title && <strong>{node.title}</strong>}
          <span class="table-count" aria-live={filter ? "polite" : "off"}>
            {filters && countOf(view.count, source.total)}
          </span>
          <div class="table-tools">
            {windowed && (
              <button
                type="button"
                class="table-tool"
                title="Show long cells in full"
                aria-pressed={wraps}
                onClick={() => {
                  state.wraps.value = !wraps;
                }}
              >
                Wrap
              </button>
            )}
            <Copy columns={columns} view={view} />
            {filters && (
              <input
                type="search"
                class="input"
                placeholder="Filter"
                aria-label={`Filter ${name}`}
                value={filter ?? ""}
                onInput={(event) => {
                  state.filter.value = event.currentTarget.value;
                }}
              />
            )}
          </div>
        </div>
      )}
      <Grid
        // Wrapping changes every row's height, so the grid starts afresh at the same row.
        key={state.wraps.value}
        name={name}
        columns={columns}
        view={view}
        sort={sort}
        query={JSON.stringify([filter, chosen])}
        windowed={windowed}
        wraps={wraps}
        place={state.place}
        onSort={cycleSort}
      />
      {view.count === 0 && (
        <p class="table-empty">{source.total ? "No rows match the filter." : "No rows."}</p>
      )}
    </div>
  );
}

function countOf(shown: number, total: number): string {
  const all = `${total.toLocaleString()} ${total === 1 ? "row" : "rows"}`;
  return shown === total ? all : `${shown.toLocaleString()} of ${all}`;
}

/** Copies the header and every row that passes the filter, in the order shown. */
function Copy({ columns, view }: { columns: Column[]; view: RowView }) {
  const [outcome, setOutcome] = useState("");
  const reset = () => setOutcome("");
  useLayoutEffect(reset, [view]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(toTsv([columns.map(({ label }) => label), ...(await view.all())]));
      setOutcome("Copied");
    } catch {
      setOutcome("Clipboard blocked");
    }
  }

  return (
    <button
      type="button"
      class="table-tool"
      title="Copy for a spreadsheet"
      aria-live="polite"
      onClick={copy}
      onBlur={reset}
    >
      {outcome || "Copy"}
    </button>
  );
}
