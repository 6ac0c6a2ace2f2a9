import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import type { FoundSessions, SessionRow } from "../wire";
import type { Notifications } from "./attention";
import type { Overview } from "./overview";
import { Row } from "./row";

/** How long the user may pause between keys before the sessions are searched. */
const TYPING_MS = 150;

/** Every session of every project. */
export function SessionsDialog({ overview }: { overview: Overview }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState("");
  const [deletions, setDeletions] = useState(0);
  const running = useSteadyOrder(overview.list.running.value ?? []);
  const { found, error } = useSearch(overview, text.trim(), `${deletions} ${running.map(({ id }) => id)}`);
  const close = () => dialog.current?.close();
  useLayoutEffect(() => {
    overview.arrival.value = undefined;
    dialog.current?.showModal();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    const rows = [...(dialog.current?.querySelectorAll<HTMLElement>(".session-link") ?? [])];
    const at = rows.indexOf(event.target as HTMLElement);
    const inSearch = (event.target as Element).matches("[type=search]");
    if (event.isComposing) return;
    if (event.key === "ArrowDown") rows[Math.min(at + 1, rows.length - 1)]?.focus();
    else if (event.key === "ArrowUp") (rows[at - 1] ?? dialog.current?.querySelector("input"))?.focus();
    else if (event.key === "Enter" && inSearch) rows.find((row) => !row.ariaCurrent)?.click();
    else return;
    event.preventDefault();
  }

  const section = (title: string, rows: readonly SessionRow[] = []) =>
    rows.length > 0 && (
      <section aria-label={title}>
        <h3 class="launcher-heading">{title}</h3>
        <ul class="session-rows">
          {rows.map((row) => (
            <Row key={row.id} row={row} overview={overview} onDeleted={() => setDeletions((n) => n + 1)} />
          ))}
        </ul>
      </section>
    );

  return (
    <dialog
      ref={dialog}
      class="launcher sessions panel"
      aria-labelledby="sessions-title"
      onClose={() => {
        overview.isOpen.value = false;
      }}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => event.target === dialog.current && close()}
    >
      <header>
        <h2 id="sessions-title">Sessions</h2>
        <input
          class="input"
          type="search"
          aria-label="Search sessions"
          placeholder="Search"
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        <button type="button" class="button-icon" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      <div class="launcher-body">
        {!found?.text && section("Running", running)}
        {section(found?.text ? "Found" : "Ended", found?.rows)}
        {(error || found?.more || (found?.text && found.rows.length === 0)) && (
          <p class="quiet" role="status">
            {error ?? (found?.more ? "Search to find older sessions." : "No session has these words.")}
          </p>
        )}
      </div>
      <footer>
        <p class="quiet sessions-keys">
          <kbd>s</kbd> opens this list, and <kbd>w</kbd> goes to what has waited longest.
        </p>
        <NotificationSwitch notifications={overview.notifications} />
      </footer>
    </dialog>
  );
}

/** Keeps each row where it first was, so that none moves from under the pointer. */
function useSteadyOrder(rows: readonly SessionRow[]): SessionRow[] {
  const [places] = useState(() => new Map<string, number>());
  for (const { id } of rows) places.set(id, places.get(id) ?? places.size);
  return rows.toSorted((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
}

/** Searches again whenever the text or `version` changes. The result says which text it is for. */
function useSearch({ list }: Overview, text: string, version: string) {
  const [result, setResult] = useState<{ found?: FoundSessions & { text: string }; error?: string }>({});
  const online = list.online.value;
  useEffect(() => {
    const stale = new AbortController();
    const search = () =>
      list.search(text, stale.signal).then(
        (found) => setResult({ found: { ...found, text } }),
        (error: Error) => stale.signal.aborted || setResult({ error: error.message }),
      );
    const timer = setTimeout(search, text ? TYPING_MS : 0);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [list, text, version, online]);
  return result;
}

function NotificationSwitch({ notifications }: { notifications: Notifications }) {
  if (notifications.permission.value === "denied")
    return <p class="quiet">The browser blocks notifications.</p>;
  return (
    <label class="sessions-switch">
      <input
        type="checkbox"
        checked={notifications.isOn}
        onChange={({ currentTarget }) => notifications.turn(currentTarget.checked)}
      />
      Desktop notifications
    </label>
  );
}
