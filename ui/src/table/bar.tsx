// A table's title, count, tools and Filter box.

import { useRef } from "preact/hooks";
import { grouped, plural } from "../count";
import { useAnchor } from "../filters/anchor";
import { lazy } from "../lazy";
import { useSession } from "../session/session";
import type { RowWindow } from "../wire";
import type { ColumnLayout } from "./columns";
import type { Format } from "./delimited";
import type { TableState } from "./state";
import { Copy, SaveCsv } from "./tools";

const ColumnPicker = lazy(async () => (await import("./picker")).ColumnPicker);

/** A table with more rows than this has a Filter box. */
const FILTER_ABOVE = 8;

interface Props {
  title: string | undefined;
  /** What it is called where there is no title. */
  name: string;
  file: string | undefined;
  rows: RowWindow;
  /** All of them, hidden or not. */
  columns: ColumnLayout[];
  state: TableState;
  /** Undefined if the user has no choice. */
  wraps: boolean | undefined;
}

export function Bar({ title, name, file, rows, columns, state, wraps }: Props) {
  const { transport } = useSession();
  const { query } = state;
  const picker = useAnchor();
  // Once the user has typed, the box stays, however few rows are left.
  const typed = useRef(false);
  typed.current ||= !!query.filter;
  const filters = rows.total > FILTER_ABOVE || typed.current;
  const counted = filters || file || rows.count !== rows.total;
  const hidden = columns.filter(({ key }) => state.hidden.includes(key)).length;
  const text = (format: Format) => transport.download({ ...query, format });
  return (
    <div class={title || counted || hidden ? "table-bar" : "table-afloat"}>
      {title && <strong>{title}</strong>}
      <span class="table-count" aria-live={query.filter ? "polite" : "off"}>
        {counted && countOf(rows)}
        {file && ` · ${transport.saved ? `from ${file}` : originOf(rows, file)}`}
      </span>
      <div class="table-tools">
        {columns.length > 1 && (
          <button type="button" class="table-tool" title="Show or hide columns" {...picker.opener}>
            Columns{hidden > 0 && ` (${hidden} hidden)`}
          </button>
        )}
        {picker.anchor && (
          <ColumnPicker columns={columns} state={state} anchor={picker.anchor} onClose={picker.close} />
        )}
        {wraps !== undefined && (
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
        <Copy text={text} subject={JSON.stringify([query, rows.count])} />
        <SaveCsv text={text} name={name} />
        {filters && (
          <input
            type="search"
            class="input"
            placeholder="Filter"
            title={transport.saved ? undefined : "Words, or conditions such as amount>300 and state:failed"}
            aria-label={`Filter ${name}`}
            value={query.filter ?? ""}
            onInput={(event) => state.change({ filter: event.currentTarget.value })}
          />
        )}
      </div>
    </div>
  );
}

function countOf({ count, total }: RowWindow): string {
  const all = plural(total, "row");
  return count === total ? all : `${grouped(count)} of ${all}`;
}

function originOf({ state }: RowWindow, file: string): string {
  if (state === "writing") return `live from ${file}, last line unfinished`;
  return `${state === "live" ? "live" : "last read"} from ${file}`;
}
