// A table's title, count, tools and Filter box.

import "../filters/choices.css";
import { useRef } from "preact/hooks";
import { grouped, plural } from "../count";
import { toggled } from "../filters/clause";
import { Popover, useAnchor } from "../filters/popover";
import { useSession } from "../session/session";
import type { RowWindow } from "../wire";
import type { ColumnLayout } from "./columns";
import type { Format } from "./delimited";
import type { TableState } from "./state";
import { Copy, SaveCsv } from "./tools";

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
        {columns.length > 1 && <ColumnPicker columns={columns} hidden={hidden} state={state} />}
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

function ColumnPicker({ columns, hidden, state }: Pick<Props, "columns" | "state"> & { hidden: number }) {
  const list = useAnchor();
  return (
    <>
      <button type="button" class="table-tool" title="Show or hide columns" {...list.opener}>
        Columns{hidden > 0 && ` (${hidden} hidden)`}
      </button>
      {list.anchor && (
        <Popover title="Columns" anchor={list.anchor} onClose={list.close}>
          <div class="choices-list">
            {columns.map(({ key, label }) => {
              const shown = !state.hidden.includes(key);
              return (
                <label key={key} class="value-choice">
                  <input
                    type="checkbox"
                    checked={shown}
                    disabled={shown && hidden === columns.length - 1}
                    onChange={() => state.change({ hidden: toggled(state.hidden, key) })}
                  />
                  <span dir="auto">{label || key}</span>
                </label>
              );
            })}
          </div>
          <div class="popover-actions">
            <button type="button" class="button button-small" onClick={() => state.change({ hidden: [] })}>
              Show all
            </button>
            <button type="button" class="button button-small" onClick={() => state.change({ widths: {} })}>
              Reset widths
            </button>
          </div>
        </Popover>
      )}
    </>
  );
}
