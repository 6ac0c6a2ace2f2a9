// The rows and their header. A short table is an ordinary one that wraps its text. A long one scrolls
// under its header and draws only the rows in view.

import "./table.css";
import "./rows.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ColumnLayout } from "./columns";
import { formatted } from "./formats";
import { columnClass, Heading, type HeadingTools } from "./heading";
import { RowOpener } from "./opener";
import { MAX_SCROLLED, type Place, useScroller } from "./scroller";

/** The rows to draw, in order. */
export interface RowView {
  count: number;
  /** Undefined while a row is on its way. */
  at(index: number): string[] | undefined;
  id?(index: number): string | undefined;
  /** These go beneath the others. */
  totals?: string[][];
  /** Hears which rows are drawn. */
  onShow?(first: number, last: number): void;
  /** For more rows than a scroller holds: how many come before those in it. See slide.ts. */
  skipped?: number;
  onScroll?(scroller: HTMLElement): void;
}

/** A column of controls, beside those of the data. */
interface Margin {
  /** In pixels. */
  width: number;
  class: string;
  head: ComponentChildren;
  cell(index: number): ComponentChildren;
}

export interface Margins {
  before?: Margin;
  after?: Margin;
}

/** Draws a cell, if it can be edited. */
export type Editor = (index: number, column: ColumnLayout) => ComponentChildren;

interface Props {
  name: string;
  columns: ColumnLayout[];
  margins?: Margins;
  view: RowView;
  /** Changes when the user asks for other rows or another order, which starts again from the top. */
  pick?: string;
  /** The rows are still those of an earlier pick. */
  stale?: boolean;
  windowed: boolean;
  wraps: boolean;
  place: Place;
  tools?: HeadingTools;
  editor?: Editor;
  onOpen?(id: string, row: HTMLElement): void;
  /** Draws what lies over the rows, whenever they are drawn. */
  overlay?(): ComponentChildren;
}

export function Grid(props: Props) {
  const { name, columns, view, pick, stale, windowed, wraps, place, tools, editor, onOpen } = props;
  const { before, after } = props.margins ?? {};
  const shownPick = useRef(pick);
  const repicked = shownPick.current !== pick;
  if (repicked) place.atEnd = false;
  const { scroller, indexes, above, below, restore, rewind, onScroll, onKeyDown } = useScroller(
    Math.min(view.count, MAX_SCROLLED),
    windowed,
    wraps,
    place,
  );
  const skipped = view.skipped ?? 0;
  useLayoutEffect(() => {
    if (repicked) rewind();
    else restore();
    shownPick.current = pick;
    if (scroller.current) view.onScroll?.(scroller.current);
  }, [pick, view]);
  useLayoutEffect(() => {
    if (!repicked) view.onShow?.(skipped + (indexes[0] ?? 0), skipped + (indexes.at(-1) ?? 0));
  });

  const tracked = windowed || columns.some(({ fixed }) => fixed);
  const classes = [tracked && "table-tracked", windowed && "table-windowed", !wraps && "table-clipped"];
  const heading = (margin?: Margin) =>
    margin && (
      <th scope="col" class={margin.class}>
        {margin.head}
      </th>
    );
  const cells = (row: string[] | undefined, index?: number) =>
    columns.map((column) => (
      <td key={column.key} class={columnClass(column)}>
        {(index !== undefined && editor?.(index, column)) || formatted(row?.[column.at] ?? "", column)}
      </td>
    ));
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div
      ref={scroller}
      class={["table-scroller", ...classes].filter(Boolean).join(" ")}
      role="group"
      aria-label={`${name} rows`}
      tabIndex={windowed ? 0 : undefined}
      onScroll={({ currentTarget }) => {
        view.onScroll?.(currentTarget);
        onScroll(currentTarget);
      }}
      onKeyDown={onKeyDown}
    >
      <table
        aria-label={name}
        aria-rowcount={view.count + 1 + (view.totals?.length ?? 0)}
        style={tracked ? tracksOf(columns, before, after) : undefined}
      >
        <thead>
          <tr aria-rowindex={1}>
            {heading(before)}
            {columns.map((column) => (
              <Heading key={column.key} column={column} tools={tools} />
            ))}
            {heading(after)}
          </tr>
        </thead>
        <tbody
          style={{ paddingBlock: `${above}px ${below}px` }}
          data-stale={stale}
          onPointerOver={revealClipped}
        >
          {indexes.map((scrolled) => {
            const index = skipped + scrolled;
            const row = view.at(index);
            return (
              <tr
                // A cell that is being typed in stays with its row when others arrive.
                key={(editor && view.id?.(index)) || index}
                data-index={scrolled}
                data-row={view.id?.(index)}
                aria-rowindex={index + 2}
                aria-busy={row ? undefined : true}
              >
                {before && <td class={before.class}>{before.cell(index)}</td>}
                {cells(row, index)}
                {after && <td class={after.class}>{after.cell(index)}</td>}
              </tr>
            );
          })}
        </tbody>
        {view.totals && (
          <tfoot>
            {view.totals.map((total, i) => (
              <tr key={i} aria-rowindex={view.count + 2 + i}>
                {before && <td />}
                {cells(total)}
                {after && <td />}
              </tr>
            ))}
          </tfoot>
        )}
      </table>
      {props.overlay?.()}
      {onOpen && view.count > 0 && <RowOpener onOpen={onOpen} />}
    </div>
  );
}

/** The widths of the columns, for rows that are laid out one by one. The last takes any room that none wants. */
function tracksOf(columns: ColumnLayout[], before?: Margin, after?: Margin) {
  const slack = columns.every(({ fixed }) => fixed) ? columns.at(-1) : undefined;
  const margin = (of?: Margin) => (of ? `${of.width}px` : "");
  const track = (column: ColumnLayout) => {
    if (column === slack) return `minmax(${column.fixed}px,1fr)`;
    return column.fixed ? `${column.fixed}px` : `minmax(${column.minWidth}px,${column.width}fr)`;
  };
  const margins = (before?.width ?? 0) + (after?.width ?? 0);
  return {
    "--tracks": [margin(before), ...columns.map(track), margin(after)].join(" "),
    minWidth: `${columns.reduce((sum, column) => sum + (column.fixed ?? column.minWidth), margins)}px`,
  };
}

/** Gives the cell under the pointer a tooltip if its text is cut off. */
function revealClipped({ target }: PointerEvent): void {
  if (!(target instanceof HTMLTableCellElement)) return;
  target.title = target.scrollWidth > target.clientWidth ? target.textContent : "";
}
