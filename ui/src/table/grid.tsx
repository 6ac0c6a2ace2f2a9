// The rows and their header. A short table is an ordinary one that wraps its text. A long one scrolls
// under its header and draws only the rows in view.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ColumnLayout } from "./columns";
import { formatted } from "./formats";
import type { RowView, Sort } from "./rows";
import { MAX_SCROLLED, type Place, useScroller } from "./scroller";
import { cellText } from "./values";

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

interface GridProps {
  name: string;
  columns: ColumnLayout[];
  margins: Margins | undefined;
  view: RowView;
  sort: Sort | undefined;
  /** Changes when the user asks for other rows or another order, which starts again from the top. */
  query: string;
  windowed: boolean;
  wraps: boolean;
  place: Place;
  onSort(column: ColumnLayout): void;
}

export function Grid(props: GridProps) {
  const {
    name,
    columns,
    margins: { before, after } = {},
    view,
    sort,
    query,
    windowed,
    wraps,
    place,
    onSort,
  } = props;
  const shownQuery = useRef(query);
  if (shownQuery.current !== query) place.atEnd = false;
  const { scroller, indexes, above, below, restore, rewind, onScroll, onKeyDown } = useScroller(
    Math.min(view.count, MAX_SCROLLED),
    windowed,
    wraps,
    place,
  );
  const skipped = view.skipped ?? 0;
  useLayoutEffect(() => {
    if (shownQuery.current !== query) rewind();
    else restore();
    shownQuery.current = query;
    if (scroller.current) view.onScroll?.(scroller.current);
  }, [query, view]);
  useLayoutEffect(() => view.onShow?.(skipped + (indexes[0] ?? 0), skipped + (indexes.at(-1) ?? 0)));

  const fixed = (margin?: Margin) => (margin ? `${margin.width}px` : "");
  const flexible = columns.map((column) => `minmax(${column.minWidth}px,${column.width}fr)`);
  const tracks = {
    "--tracks": [fixed(before), ...flexible, fixed(after)].join(" "),
    minWidth: `${columns.reduce((sum, column) => sum + column.minWidth, (before?.width ?? 0) + (after?.width ?? 0))}px`,
  };
  const heading = (margin?: Margin) =>
    margin && (
      <th scope="col" class={margin.class}>
        {margin.head}
      </th>
    );
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div
      ref={scroller}
      class={`table-scroller${windowed ? " table-windowed" : ""}${wraps ? "" : " table-clipped"}`}
      role="group"
      aria-label={`${name} rows`}
      tabIndex={windowed ? 0 : undefined}
      onScroll={({ currentTarget }) => {
        view.onScroll?.(currentTarget);
        onScroll(currentTarget);
      }}
      onKeyDown={onKeyDown}
    >
      <table aria-label={name} aria-rowcount={view.count + 1} style={windowed ? tracks : undefined}>
        <thead>
          <tr aria-rowindex={1}>
            {heading(before)}
            {columns.map((column) => (
              <Heading
                key={column.key}
                column={column}
                sort={sort?.key === column.key ? sort : undefined}
                onSort={onSort}
              />
            ))}
            {heading(after)}
          </tr>
        </thead>
        <tbody style={{ paddingBlock: `${above}px ${below}px` }} onPointerOver={revealClipped}>
          {indexes.map((scrolled) => {
            const index = skipped + scrolled;
            const row = view.at(index);
            return (
              <tr
                key={index}
                data-index={scrolled}
                aria-rowindex={index + 2}
                aria-busy={row ? undefined : true}
              >
                {before && <td class={before.class}>{before.cell(index)}</td>}
                {columns.map((column, i) => (
                  <td key={column.key} class={columnClass(column)}>
                    {formatted(cellText(row?.[i]), column)}
                  </td>
                ))}
                {after && <td class={after.class}>{after.cell(index)}</td>}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function columnClass({ numeric, width, minWidth }: ColumnLayout): string | undefined {
  if (numeric) return "table-number";
  return width > minWidth ? "table-prose" : undefined;
}

function Heading({ column, sort, onSort }: { column: ColumnLayout } & Pick<GridProps, "sort" | "onSort">) {
  return (
    <th
      scope="col"
      class={columnClass(column)}
      aria-sort={sort && (sort.descending ? "descending" : "ascending")}
    >
      <button type="button" onClick={() => onSort(column)}>
        <span class={column.label ? undefined : "visually-hidden"}>{column.label || column.key}</span>
        <svg class="icon" width="12" height="12" viewBox="0 0 16 16" aria-hidden="true">
          <path d="M8 13V3M4 7l4-4 4 4" />
        </svg>
      </button>
    </th>
  );
}

/** Gives the cell under the pointer a tooltip if its text is cut off. */
function revealClipped({ target }: PointerEvent): void {
  if (!(target instanceof HTMLTableCellElement)) return;
  target.title = target.scrollWidth > target.clientWidth ? target.textContent : "";
}
