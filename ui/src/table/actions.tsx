// A table's checkboxes and row actions, and the bar that acts on the selection.

import { useState } from "preact/hooks";
import type { RowAction, TableNode } from "../components.gen";
import { rowName } from "../data/window";
import { once } from "../once";
import { AnswerMark } from "../surface/button";
import { useScope } from "../surface/scope";
import type { RowQuery, RowWindow } from "../wire";
import { widthOf } from "./columns";
import type { Margins } from "./grid";
import { MAX_SELECTED, useSelection } from "./selection";

/** What a selectable table offers if it has no actions of its own, as in internal/surface/rows.go. */
const SEND: RowAction = { label: "Send", action: "select_rows" };

export function useRowActions(node: TableNode, query: RowQuery, rows: RowWindow | undefined) {
  const scope = useScope();
  const selection = useSelection(node, query, rows);
  const [sent, setSent] = useState<{ index: number; ids: string[] }>();
  const actions = node.row_actions ?? [SEND];

  async function act(index: number, ids: string[]): Promise<boolean> {
    const control = { key: node.key, sig: node.sig, label: (actions[index] as RowAction).label };
    const taken = await scope.act(control, { rows: { index, ids } });
    if (taken) setSent({ index, ids });
    return taken;
  }

  function rowAt(index: number) {
    return { id: rows?.ids?.[index - rows.start], name: rows && rowName(rows, index) };
  }

  const margins: Margins = {};
  if (node.selectable) {
    margins.before = {
      width: 40,
      class: "table-check",
      head: (
        <label>
          <span class="visually-hidden">Select all rows</span>
          <input
            type="checkbox"
            checked={selection.all}
            indeterminate={!selection.all && selection.ids.size > 0}
            onChange={selection.toggleAll}
          />
        </label>
      ),
      cell(index) {
        const { id, name } = rowAt(index);
        if (!id) return null;
        const ticked = selection.ids.has(id);
        return (
          <label>
            <input
              type="checkbox"
              aria-label={`Select ${name}`}
              checked={ticked}
              disabled={!ticked && selection.ids.size === MAX_SELECTED}
              onClick={(event) => selection.toggle(id, event.shiftKey)}
            />
          </label>
        );
      },
    };
  }
  if (node.row_actions) {
    margins.after = {
      width: actions.reduce((sum, { label }) => sum + widthOf(label) - 16, 32),
      class: "table-actions",
      head: <span class="visually-hidden">Actions</span>,
      cell(row) {
        const { id, name } = rowAt(row);
        if (!id) return null;
        return actions.map(({ label, variant }, index) => (
          <button
            // A press that began on one row must not end on another that has taken its place.
            key={`${id} ${index}`}
            type="button"
            class={variant === "danger" ? "button-link table-danger" : "button-link"}
            aria-label={`${label} ${name}`}
            {...once(() => act(index, [id]))}
          >
            {sent?.index === index && sent.ids.includes(id) && <AnswerMark control={node.key} />}
            {label}
          </button>
        ));
      },
    };
  }

  const ids = [...selection.ids];
  const { hidden } = selection;
  const footer = node.selectable && (
    <div class={ids.length ? "table-selection table-selected" : "table-selection"}>
      <span class="table-count" aria-live="polite">
        {ids.length ? `${ids.length} selected` : "No rows selected"}
        {ids.length === MAX_SELECTED && ", the most that one message carries"}
        {hidden.length > 0 && (
          <>
            , <strong class="table-unseen">{hidden.length} hidden by the filter</strong>
          </>
        )}
      </span>
      {hidden.length > 0 && (
        <button type="button" class="table-tool" onClick={() => selection.mark(hidden, false)}>
          Untick hidden
        </button>
      )}
      {ids.length > 0 && (
        <button type="button" class="table-tool" onClick={() => selection.mark(ids, false)}>
          Clear
        </button>
      )}
      <div class="table-tools">
        {actions.map(({ label, variant }, index) => (
          <button
            key={index}
            type="button"
            class={`button button-small button-${variant === "danger" ? "danger" : index ? "secondary" : "primary"}`}
            // Unlike disabled, this lets the focus stay once the selection has been sent.
            aria-disabled={ids.length === 0}
            {...once(async () => ids.length > 0 && (await act(index, ids)) && selection.mark(ids, false))}
          >
            {label}
          </button>
        ))}
      </div>
    </div>
  );
  return { margins, footer };
}
