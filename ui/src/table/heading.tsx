// A column's header: a click sorts, a button opens its distribution, and its edge can be dragged.

import type { RowSort } from "../wire";
import type { ColumnLayout } from "./columns";

/** What the user can do in a header. */
export interface HeadingTools {
  sort: RowSort | undefined;
  onSort(key: string): void;
  /** The column whose distribution is open. */
  inspected: string | undefined;
  onInspect: ((key: string, button: HTMLElement) => void) | undefined;
  onResize(widths: Record<string, number | undefined>, settled: boolean): void;
}

export function columnClass({ numeric, width, minWidth }: ColumnLayout): string | undefined {
  if (numeric) return "table-number";
  return width > minWidth ? "table-prose" : undefined;
}

export function Heading({ column, tools }: { column: ColumnLayout; tools: HeadingTools | undefined }) {
  const name = column.label || column.key;
  const label = (
    <span class={column.label ? undefined : "visually-hidden"}>
      {name}
      {column.unit && <small> {column.unit}</small>}
    </span>
  );
  if (!tools)
    return (
      <th scope="col" class={columnClass(column)}>
        <div class="table-heading">{label}</div>
      </th>
    );
  const sort = tools.sort?.key === column.key ? tools.sort : undefined;
  return (
    <th
      scope="col"
      class={columnClass(column)}
      data-column={column.key}
      aria-label={column.unit ? `${name} ${column.unit}` : name}
      aria-sort={sort && (sort.descending ? "descending" : "ascending")}
    >
      <button type="button" class="table-heading" onClick={() => tools.onSort(column.key)}>
        {label}
        <svg class="icon" width="12" height="12" viewBox="0 0 16 16" aria-hidden="true">
          <path d="M8 13V3M4 7l4-4 4 4" />
        </svg>
      </button>
      {tools.onInspect && (
        <button
          type="button"
          class="table-inspect"
          title={`Distribution of ${name}`}
          aria-haspopup="dialog"
          aria-expanded={tools.inspected === column.key}
          onClick={({ currentTarget }) => tools.onInspect?.(column.key, currentTarget)}
        />
      )}
      <div
        class="table-edge"
        aria-hidden="true"
        onPointerDown={(event) => resize(event, column.key, tools)}
        onDblClick={() => tools.onResize({ [column.key]: undefined }, true)}
      />
    </th>
  );
}

/** Follows a drag of a column's edge. Those to its left keep their widths, so that the edge stays under the pointer. */
function resize(down: PointerEvent, key: string, { onResize }: HeadingTools): void {
  const edge = down.currentTarget as HTMLElement;
  const widths: Record<string, number> = {};
  for (const heading of edge.closest("tr")?.querySelectorAll<HTMLElement>("[data-column]") ?? []) {
    widths[heading.dataset.column as string] = heading.offsetWidth;
    if (heading.contains(edge)) break;
  }
  down.preventDefault();
  edge.setPointerCapture(down.pointerId);
  let moved: typeof widths | undefined;
  edge.onpointermove = ({ clientX }) => {
    moved = { ...widths, [key]: (widths[key] ?? 0) + clientX - down.clientX };
    onResize(moved, false);
  };
  edge.onlostpointercapture = () => {
    edge.onpointermove = null;
    if (moved) onResize(moved, true);
  };
}
