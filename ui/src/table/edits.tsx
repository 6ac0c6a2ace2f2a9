// Editable cells. Edits are a draft until they are sent, as one message, and change nothing themselves.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { plural } from "../count";
import { rowName } from "../data/window";
import { once } from "../once";
import { useSession } from "../session/session";
import { AnswerMark } from "../surface/button";
import { useScope } from "../surface/scope";
import type { CellEdit, RowQuery, RowWindow } from "../wire";
import type { ColumnLayout } from "./columns";
import { formatted } from "./formats";
import { useFates } from "./selection";
import { editsPath } from "./state";

/** It also has what the cell held and what its row was called, by which the user knows it when the row is gone. */
type Edit = CellEdit & { was: string; row: string };

const sameCell = (a: Pick<Edit, "id" | "key">) => (b: Edit) => a.id === b.id && a.key === b.key;

export function useEdits(node: TableNode, query: RowQuery, rows: RowWindow | undefined) {
  const session = useSession();
  const scope = useScope();
  const path = editsPath(query);
  const draft = () => session.drafts.list<Edit>(path);
  const keep = (value: Edit[]) => session.drafts.setList(path, value);
  const [sent, setSent] = useState(0);
  const edits = draft();
  const { missing, hidden } = useFates(node, query, [...new Set(edits.map(({ id }) => id))]);
  const editable = new Map(node.columns.flatMap(({ key, editable }) => (editable ? [[key, true]] : [])));
  if (session.transport.saved || (editable.size === 0 && edits.length === 0)) return {};

  const stranded = edits.filter(({ id, key }) => missing.includes(id) || !editable.has(key));
  const ready = edits.filter((edit) => !stranded.includes(edit));
  const unseen = ready.filter(({ id, key }) => hidden.includes(id) || query.hidden?.includes(key)).length;

  function put(edit: Edit): void {
    const others = draft().filter((other) => !sameCell(edit)(other));
    keep(edit.value === edit.was ? others : [...others, edit]);
    setSent(0);
  }

  /** What was typed again in the meantime stays. */
  const drop = (some: Edit[]) => keep(draft().filter((edit) => !some.includes(edit)));

  async function send(): Promise<void> {
    const changes = ready.map(({ id, key, value }) => ({ id, key, value }));
    if (ready.length === 0 || !(await scope.act({ ...node, label: "Send edits" }, { edits: changes })))
      return;
    drop(ready);
    setSent(ready.length);
  }

  /** A window has only the start of a long cell, and an edit must not lose the rest. */
  async function whole(id: string, key: string): Promise<string | undefined> {
    try {
      const { keys, cells } = await session.ask({ type: "row", surface: scope.id, key: node.key, row: id });
      return cells[keys.indexOf(key)];
    } catch (error) {
      session.refusal.value = { summary: "Edit", reason: (error as Error).message };
      return undefined;
    }
  }

  function cell(index: number, column: ColumnLayout) {
    const at = index - (rows?.start ?? 0);
    const { key } = column;
    const id = rows?.ids?.[at];
    if (!column.editable || !rows || !id) return undefined;
    const was = rows.rows[at]?.[column.at] ?? "";
    const edit = edits.find(sameCell({ id, key }));
    return (
      <Cell
        key={id}
        column={column}
        edit={edit ?? { id, key, was, value: was, row: rowName(rows, index) }}
        whole={!edit && was.endsWith("…") ? () => whole(id, key) : undefined}
        onChange={put}
      />
    );
  }

  const idle = sent
    ? `${plural(sent, "edit")} sent. The agent makes the changes.`
    : "Click a cell to edit it";
  const footer = (
    <>
      {stranded.length > 0 && (
        <div class="table-selection table-stranded" role="status">
          <div>
            These cannot be sent, because their cells have changed or gone:
            {stranded.map(({ id, key, row, value }) => (
              <p key={`${id} ${key}`}>
                {row}, {key}: <strong>{value}</strong>
              </p>
            ))}
          </div>
          <button type="button" class="button button-small" onClick={() => drop(stranded)}>
            Discard these
          </button>
        </div>
      )}
      <div class={ready.length ? "table-selection table-selected" : "table-selection"}>
        <span class="table-count" aria-live="polite">
          {ready.length ? `${plural(ready.length, "edit")} not sent` : idle}
          {unseen > 0 && `, ${unseen} of them hidden`}
        </span>
        {ready.length > 0 && (
          <button type="button" class="table-tool" onClick={() => drop(ready)}>
            Discard
          </button>
        )}
        <div class="table-tools">
          <button
            type="button"
            class="button button-small button-primary"
            aria-disabled={ready.length === 0}
            {...once(send)}
          >
            {sent > 0 && <AnswerMark control={node.key} />}
            Send edits
          </button>
        </div>
      </div>
    </>
  );
  return { cell, footer };
}

interface CellProps {
  column: ColumnLayout;
  /** With no edit, its value is what the cell holds. */
  edit: Edit;
  /** Fetches the cell's text, if `edit` may have only the start of it. */
  whole: (() => Promise<string | undefined>) | undefined;
  onChange(edit: Edit): void;
}

/** A button that gives way to a field. Enter keeps what was typed, and Escape takes it back. */
function Cell({ column, edit, whole, onChange }: CellProps) {
  /** While the field is open, the edit as it was before. */
  const [before, setBefore] = useState<Edit>();
  const field = useRef<HTMLTextAreaElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const name = `${column.label || column.key} of ${edit.row}`;
  const changed = edit.value !== edit.was;
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [before]);

  async function begin(): Promise<void> {
    if (!whole) return setBefore(edit);
    const was = await whole();
    if (was !== undefined) setBefore({ ...edit, was, value: was });
  }

  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    if (event.key === "Escape" && before) onChange(before);
    button.current?.focus();
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class="table-editable"
        data-changed={changed}
        title={changed ? `Edit ${name}, which was “${edit.was.slice(0, 200)}”` : `Edit ${name}`}
        tabIndex={before && -1}
        onClick={begin}
      >
        {formatted(edit.value, column.format === "link" ? { ...column, format: undefined } : column)}
      </button>
      {before && (
        <textarea
          ref={field}
          class="table-field"
          aria-label={name}
          rows={1}
          value={changed ? edit.value : before.was}
          onInput={(event) => onChange({ ...before, value: event.currentTarget.value })}
          onKeyDown={onKeyDown}
          onBlur={() => setBefore(undefined)}
        />
      )}
    </>
  );
}
