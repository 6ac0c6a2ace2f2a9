// The tree of a diff's files. It marks the file at the top of the view, and goes to the one that is chosen.

import "./tree.css";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import { Progress, ThreadCount } from "./actions";
import type { Comments } from "./comments";
import { Counts } from "./file";
import { type TreeRow, treeRows } from "./folders";
import type { Entry } from "./layout";
import type { Reading } from "./reading";

/** As in tree.css. */
const ROW_HEIGHT = 26;
const AHEAD = 8;

const LETTERS = { added: "A", deleted: "D", modified: "M", renamed: "R", copied: "C", conflicted: "!" };

interface Props {
  entries: Entry[];
  reading: Reading;
  comments: Comments;
  onGo(): void;
}

export function FileTree({ entries, reading, comments, onGo }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const filter = reading.filter.value;
  const closed = reading.closedFolders.value;
  const rows = useMemo(() => treeRows(reading.listed(entries), closed), [entries, filter, closed]);
  const current = reading.current.value;
  const [first, setFirst] = useState(0);
  const [chosen, setChosen] = useState<string>();
  const active = Math.max(
    rows.findIndex(({ key }) => key === (chosen ?? current)),
    0,
  );

  function reveal(index: number): void {
    const element = scroller.current;
    if (!element || index < 0) return;
    const top = index * ROW_HEIGHT;
    element.scrollTop = Math.min(Math.max(element.scrollTop, top + ROW_HEIGHT - element.clientHeight), top);
  }
  useLayoutEffect(() => {
    setChosen(undefined);
    reveal(rows.findIndex(({ key }) => key === current));
  }, [current]);

  function choose({ key, entry }: TreeRow): void {
    setChosen(key);
    if (entry) {
      reading.go({ entry });
      onGo();
      return;
    }
    const next = new Set(closed);
    if (!next.delete(key)) next.add(key);
    reading.closedFolders.value = next;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[active];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const open = !row.entry && !closed.has(row.key);
    const move = (index: number) => {
      if (!rows[index]) return;
      setChosen(rows[index].key);
      reveal(index);
    };
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => move(active + 1),
      ArrowUp: () => move(active - 1),
      Home: () => move(0),
      End: () => move(rows.length - 1),
      ArrowRight: () => (open ? move(active + 1) : row.entry || choose(row)),
      ArrowLeft: () => (open ? choose(row) : move(rows.indexOf(row.parent as TreeRow))),
      Enter: () => choose(row),
      " ": () => choose(row),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  }

  /** A folder counts the comments that it hides. */
  function notesOf({ key, entry }: TreeRow) {
    if (entry) return comments.get(entry.id)?.all;
    const inside = closed.has(key) ? entries.filter(({ file }) => `/${file.path}`.startsWith(key)) : [];
    return inside.flatMap(({ id }) => comments.get(id)?.all ?? []);
  }

  // Rows have one height, so those in view follow from the scroll position. The active one is always drawn.
  const near = (index: number) => index >= first - AHEAD && index < first + innerHeight / ROW_HEIGHT + AHEAD;
  const drawn = [...rows.entries()].filter(([index]) => near(index) || index === active);
  return (
    <div class="diff-side">
      <input
        class="input"
        type="search"
        aria-label="Filter files"
        placeholder="Filter files"
        value={filter}
        onInput={({ currentTarget }) => {
          reading.closedFolders.value = new Set();
          reading.filter.value = currentTarget.value;
        }}
      />
      <Progress entries={entries} reading={reading} />
      {rows.length > 0 && (
        <div
          ref={scroller}
          class="diff-tree"
          role="tree"
          aria-label="Files"
          aria-activedescendant={`${id}-${active}`}
          tabIndex={0}
          style={{ "--rows": rows.length }}
          onKeyDown={onKeyDown}
          onScroll={({ currentTarget }) => setFirst(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
        >
          {drawn.map(([index, row]) => (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree has the focus and the keys
            <div
              key={row.key}
              id={`${id}-${index}`}
              role="treeitem"
              title={row.entry ? `${row.entry.file.path} (${row.entry.file.status})` : row.name}
              aria-level={row.level}
              aria-posinset={row.position}
              aria-setsize={row.siblings}
              aria-expanded={row.entry ? undefined : !closed.has(row.key)}
              aria-selected={row.key === current}
              data-active={index === active || undefined}
              data-status={row.entry?.file.status}
              data-letter={row.entry && LETTERS[row.entry.file.status]}
              style={{ "--index": index, "--level": row.level }}
              onClick={() => choose(row)}
            >
              <span>{row.name}</span> <ThreadCount notes={notesOf(row)} />
              {row.entry &&
                (reading.isViewed(row.entry) ? (
                  <span class="diff-seen" role="img" aria-label="viewed">
                    <Icon name="check" size={14} />
                  </span>
                ) : (
                  <Counts {...row.entry.file} />
                ))}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
