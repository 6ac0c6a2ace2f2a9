// A table. The server types, sorts and filters its rows, and sends them a window at a time.

import { useState } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { Notes } from "../data/notes";
import { pickOf, rowId, useRows } from "../data/window";
import { lazy } from "../lazy";
import { useReview } from "../review/hooks";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { RowWindow } from "../wire";
import { Bar } from "./bar";
import { type ColumnLayout, sized } from "./columns";
import type { Controls } from "./controls";
import { Grid, type RowView } from "./grid";
import type { HeadingTools } from "./heading";
import { MAX_SCROLLED } from "./scroller";
import { Slide } from "./slide";
import { editsPath, type TableState, useTableState } from "./state";

const WithControls = lazy(async () => (await import("./controls")).WithControls);
const Inspector = lazy(async () => (await import("./inspector")).Inspector);
const RowDetails = lazy(async () => (await import("./details")).RowDetails);
const RowPins = lazy(async () => (await import("../pins/rows")).RowPins, { optional: true });

// What a table gains as it grows, by its number of rows.
const WINDOW_ABOVE = 25;
const CLIP_ABOVE = 200;

export function Table({ node }: { node: TableNode }) {
  const { drafts } = useSession();
  const state = useTableState(node);
  const { query } = state;
  const fetched = useRows(node, query);
  const draw = (controls: Controls) => <Panel node={node} state={state} {...fetched} {...controls} />;
  // Edits that a redraw has left without their column are still shown.
  const edited = drafts.list(editsPath(query)).length > 0;
  return node.selectable || node.row_actions || node.columns.some(({ editable }) => editable) || edited ? (
    <WithControls node={node} query={query} rows={fetched.rows} draw={draw} />
  ) : (
    draw({})
  );
}

type Props = { node: TableNode; state: TableState } & ReturnType<typeof useRows> & Controls;

function Panel({ node, state, rows, stale, show, margins, editor, footer }: Props) {
  const { transport } = useSession();
  const scope = useScope();
  const review = useReview();
  const [pointed, setPointed] = useState(false);
  const { query } = state;
  /** The column or the row that is open, and what it is open beside. */
  const [open, setOpen] = useState<{ anchor: HTMLElement; column?: string; row?: string }>();
  const slide = scope.keep(`slide ${node.key}`, () => new Slide());
  const file = node.source?.split(/[\\/]/).at(-1);
  if (!rows)
    return (
      <p class="panel table-empty table-waiting" aria-busy>
        Reading {file ?? "the rows"}…
      </p>
    );

  const name = node.title || scope.title;
  const all = layOut(node, rows, state);
  const visible = all.filter(({ key }) => !state.hidden.includes(key));
  // A file may have lost all the columns that were left.
  const columns = visible.length > 0 ? visible : all;
  const windowed = rows.total > WINDOW_ABOVE;
  const mayWrap = windowed && rows.count <= MAX_SCROLLED;
  const wraps = !windowed || (mayWrap && (state.wraps.value ?? (!file && rows.total <= CLIP_ABOVE)));
  const view: RowView = {
    count: rows.count,
    at: (index) => rows.rows[index - rows.start],
    id: (index) => rowId(rows, index),
    totals: rows.totals,
    skipped: slide.skipped.value,
    onScroll: (scroller) => slide.follow(scroller, rows.count),
    onShow: show,
  };
  const toggle = (next: typeof open) => setOpen(next?.anchor === open?.anchor ? undefined : next);
  const close = () => setOpen(undefined);
  const tools: HeadingTools = {
    sort: query.sort,
    onSort: state.cycleSort,
    onResize: state.resize,
    inspected: open?.column,
    onInspect: transport.saved ? undefined : (column, anchor) => toggle({ column, anchor }),
  };
  const inspected = columns.find(({ key }) => key === open?.column);
  const trouble =
    rows.state === "gone"
      ? `${file ?? "A file"} is gone. The table carries on when the file is back.`
      : rows.problem;

  return (
    <div class="panel table" onPointerEnter={() => setPointed(true)} onFocusIn={() => setPointed(true)}>
      <Bar
        title={node.title}
        name={name}
        file={file}
        rows={rows}
        columns={all}
        state={state}
        wraps={mayWrap ? wraps : undefined}
      />
      <div role="status">
        {trouble && <p class="data-note table-trouble">{trouble}</p>}
        {rows.hint && <p class="data-note table-trouble">{rows.hint}</p>}
      </div>
      <Notes reading={rows} notes={rows.notes} />
      {columns.length > 0 && (
        <Grid
          // Wrapping changes every row's height, so the grid starts afresh at the same row.
          key={wraps}
          name={name}
          columns={columns}
          margins={margins}
          view={view}
          pick={pickOf(query)}
          stale={stale}
          windowed={windowed}
          wraps={wraps}
          place={state.place}
          tools={tools}
          editor={editor}
          overlay={() => review && (pointed || review.awake.value) && <RowPins query={query} rows={rows} />}
          onOpen={(row, anchor) => setOpen({ row, anchor })}
        />
      )}
      {rows.count === 0 && <p class="table-empty">{rows.total ? "No rows match the filter." : "No rows."}</p>}
      {footer}
      {open && inspected && (
        <Inspector
          key={inspected.key}
          node={node}
          column={inspected}
          state={state}
          mayHide={columns.length > 1}
          anchor={open.anchor}
          onClose={close}
        />
      )}
      {open?.row && (
        <RowDetails key={open.row} node={node} row={open.row} anchor={open.anchor} onClose={close} />
      )}
    </div>
  );
}

function layOut(node: TableNode, rows: RowWindow, { widths }: TableState): ColumnLayout[] {
  const given = new Map(node.columns.map((column) => [column.key, column]));
  return rows.columns.map(({ key, numeric, decimalComma, widest }, at) => ({
    ...sized({ key, label: key, ...given.get(key), at, unit: rows.units?.[at] }, numeric, [
      widest,
      ...(rows.totals ?? []).map((total) => total[at] ?? ""),
    ]),
    decimalComma,
    fixed: Object.hasOwn(widths, key) ? widths[key] : undefined,
  }));
}
