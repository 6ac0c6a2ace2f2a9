// The rows and their header. A short table is an ordinary one that wraps its text. A long one scrolls
// under its header and draws only the rows in view.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { ColumnLayout } from "./columns";
import type { RowView, Sort } from "./rows";
import { cellText } from "./values";
import { type Place, useRowWindow } from "./window";

interface GridProps {
  name: string;
  columns: ColumnLayout[];
  view: RowView;
  sort: Sort | undefined;
  /** Changes when the user asks for other rows or another order, which starts again from the top. */
  query: string;
  windowed: boolean;
  wraps: boolean;
  place: Place;
  onSort(column: ColumnLayout): void;
}

export function Grid({ name, columns, view, sort, query, windowed, wraps, place, onSort }: GridProps) {
  const { scroller, indexes, above, below, restore, onScroll, onKeyDown } = useRowWindow(
    view.count,
    windowed,
    wraps,
    place,
  );
  const shownQuery = useRef(query);
  useLayoutEffect(() => {
    if (shownQuery.current !== query) scroller.current?.scrollTo({ top: 0 });
    else restore();
    shownQuery.current = query;
  }, [query, view]);

  const tracks = {
    "--tracks": columns.map((column) => `minmax(${column.minWidth}px,${column.width}fr)`).join(" "),
    minWidth: `${columns.reduce((sum, column) => sum + column.minWidth, 0)}px`,
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div
      ref={scroller}
      class={`table-scroller${windowed ? " table-windowed" : ""}${wraps ? "" : " table-clipped"}`}
      role="group"
      aria-label={`${name} rows`}
      tabIndex={windowed ? 0 : undefined}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <table aria-label={name} aria-rowcount={view.count + 1} style={windowed ? tracks : undefined}>
        <thead>
          <tr aria-rowindex={1}>
            {columns.map((column, i) => (
              <Heading
                key={column.key}
                column={column}
                sort={sort?.column === i ? sort : undefined}
                onSort={onSort}
              />
            ))}
          </tr>
        </thead>
        <tbody style={{ paddingBlock: `${above}px ${below}px` }} onPointerOver={revealClipped}>
          {indexes.map((index) => (
            <tr key={index} data-index={index} aria-rowindex={index + 2}>
              {columns.map((column, i) => (
                <td key={column.key} class={columnClass(column)}>
                  {cellText(view.at(index)?.[i])}
                </td>
              ))}
            </tr>
          ))}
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
