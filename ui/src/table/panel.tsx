// A table with its title, count, tools and filter. It draws from a RowView, and does not know where the rows live.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Column, TableNode } from "../components.gen";
import { grouped, plural } from "../count";
import { useScope } from "../surface/scope";
import type { ColumnLayout } from "./columns";
import { Grid, type Margins } from "./grid";
import type { RowView, Sort } from "./rows";
import { MAX_SCROLLED } from "./scroller";
import { Copy, SaveCsv } from "./tools";

// What a table gains as it grows, by its number of rows.
const FILTER_ABOVE = 8;
const WINDOW_ABOVE = 25;
const CLIP_ABOVE = 200;

/** What the user has done to a table. */
export function useTableState({ key, rows, sort }: TableNode) {
  const { keep } = useScope();
  const state = keep(`table ${key}`, () => ({
    /** Undefined until the user types. From then on the field stays, however few rows are left. */
    filter: signal<string>(),
    wraps: signal(!!rows && rows.length <= CLIP_ABOVE),
    place: { row: 0, inset: 0, left: 0, atEnd: false },
  }));
  // The user's order lasts until the agent asks for another.
  return {
    ...state,
    sort: keep(`sort ${key} ${JSON.stringify(sort)}`, () => signal<Sort | undefined>(sort)),
  };
}

type TableState = ReturnType<typeof useTableState>;

interface PanelProps {
  title: string | undefined;
  columns: ColumnLayout[];
  view: RowView;
  state: TableState;
  /** Where the rows are from, to follow their count. */
  origin?: string | undefined;
  margins?: Margins;
  /** These go above and below the rows. */
  notices?: ComponentChildren;
  footer?: ComponentChildren;
}

export function Panel({ title, columns, view, state, origin, margins, notices, footer }: PanelProps) {
  const scope = useScope();
  const filter = state.filter.value;
  const sort = state.sort.value;
  const query = JSON.stringify([filter, sort]);
  const name = title || scope.title;
  const filters = view.total > FILTER_ABOVE || filter !== undefined;
  const windowed = view.total > WINDOW_ABOVE;
  const mayWrap = windowed && view.count <= MAX_SCROLLED;
  const wraps = !windowed || (mayWrap && state.wraps.value);

  /** Ascending, then descending, then as the agent sent it. */
  function cycleSort({ key }: Column) {
    const again = sort?.key === key;
    state.sort.value = again && sort.descending ? undefined : { key, descending: again };
  }

  return (
    <div class="panel table">
      <div class={title || filters || origin ? "table-bar" : "table-afloat"}>
        {title && <strong>{title}</strong>}
        <span class="table-count" aria-live={filter ? "polite" : "off"}>
          {(filters || origin) && countOf(view)}
          {origin && ` · ${origin}`}
        </span>
        <div class="table-tools">
          {mayWrap && (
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
          <Copy view={view} query={query} />
          <SaveCsv view={view} name={name} />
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
      {notices}
      {columns.length > 0 && (
        <Grid
          // Wrapping changes every row's height, so the grid starts afresh at the same row.
          key={state.wraps.value && view.count <= MAX_SCROLLED}
          name={name}
          columns={columns}
          margins={margins}
          view={view}
          sort={sort}
          query={query}
          windowed={windowed}
          wraps={wraps}
          place={state.place}
          onSort={cycleSort}
        />
      )}
      {view.count === 0 && <p class="table-empty">{view.total ? "No rows match the filter." : "No rows."}</p>}
      {footer}
    </div>
  );
}

function countOf({ count, total }: RowView): string {
  const all = plural(total, "row");
  return count === total ? all : `${grouped(count)} of ${all}`;
}
