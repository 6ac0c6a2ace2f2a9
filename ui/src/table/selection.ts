// The rows that the user has ticked. They are a draft, so they outlast a reload and read_ui can tell of them.

import { useRef } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { useAnswer } from "../data/answer";
import type { DraftPath } from "../session/drafts";
import { useSession } from "../session/session";
import type { RowQuery, RowWindow } from "../wire";

/** How many rows one message can carry, as in internal/surface/rows.go. */
export const MAX_SELECTED = 500;

/** Of some rows, those that have changed or gone, and those that the filters hide. */
export function useFates(node: TableNode, query: RowQuery, ids: string[]) {
  const asked = ids.length > 0 ? ({ type: "ticked", ...query, sort: undefined, ids } as const) : undefined;
  // If the rows cannot be read, the table says so, and an action is refused.
  const { value } = useAnswer(asked, node);
  return {
    missing: ids.filter((id) => value?.missing.includes(id)),
    hidden: ids.filter((id) => value?.hidden.includes(id)),
  };
}

export function useSelection(node: TableNode, query: RowQuery, rows: RowWindow | undefined) {
  const session = useSession();
  const path: DraftPath = [query.surface, node.key, "selection"];
  const draft = () => (node.selectable ? session.drafts.list<string>(path) : []);
  const anchor = useRef<string>(undefined);

  // A row that has changed or gone stops counting. It stays in the draft, since a file that is being
  // written anew lacks it only for a moment.
  const { missing, hidden } = useFates(node, query, draft());
  const ids = new Set(draft().filter((id) => !missing.includes(id)));
  const loaded = rows?.ids ?? [];
  const all = loaded.length > 0 && (ids.size === MAX_SELECTED || loaded.every((id) => ids.has(id)));

  function mark(some: string[], ticked: boolean): void {
    const others = draft().filter((id) => !missing.includes(id) && !some.includes(id));
    session.drafts.setList(path, others.concat(ticked ? some : []).slice(0, MAX_SELECTED));
  }

  return {
    ids,
    hidden,
    all,
    mark,
    /** With `extend`, the rows since the last one that was toggled go with it. */
    toggle(id: string, extend: boolean): void {
      const to = loaded.indexOf(id);
      const from = extend ? loaded.indexOf(anchor.current ?? "") : -1;
      anchor.current = id;
      mark(from < 0 ? [id] : loaded.slice(Math.min(from, to), Math.max(from, to) + 1), !ids.has(id));
    },
    /** Ticks the rows that pass the filter, or unticks them if they all are. */
    async toggleAll(): Promise<void> {
      try {
        if (ids.size === MAX_SELECTED) mark([...ids], false);
        else
          mark(
            (await session.ask({ type: "rows", ...query, start: 0, count: MAX_SELECTED })).ids ?? [],
            !all,
          );
      } catch (error) {
        session.refusal.value = { summary: "Select all rows", reason: (error as Error).message };
      }
    },
  };
}
