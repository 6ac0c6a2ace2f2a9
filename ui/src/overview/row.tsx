import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { saveFile } from "../download";
import type { AgentState, Need, SessionRow } from "../wire";
import { folderName } from "./entry";
import type { Overview } from "./overview";

const STATES: Record<AgentState, string> = {
  listening: "Listening",
  idle: "Idle",
  busy: "Working",
  away: "Running",
};
const KINDS: Record<Need["kind"], string> = {
  question: "Question",
  review: "Review",
  permission: "Permission",
};
/** How many of a session's needs its row spells out. */
const MOST_NEEDS = 3;

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface Props {
  row: SessionRow;
  overview: Overview;
  onDeleted(): void;
}

export function Row({ row, overview, onDeleted }: Props) {
  const { needs = [], state = "away", running } = row;
  const isShown = row.id === overview.shownId.value;
  const about = row.match ?? (needs.length === 0 && (row.title || row.name));

  function open(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for a tab of its own
    event.preventDefault();
    overview.goTo(row, needs[0]);
  }

  return (
    <li class="session-row" data-state={needs.length ? "asking" : running ? state : "ended"}>
      <a
        class="session-link"
        href={`/s/${row.address}/`}
        aria-current={isShown ? "page" : undefined}
        onClick={open}
      >
        <span class="dot" />
        <span class="session-head">
          <strong title={`${row.project}\nSession ${row.name}`}>{folderName(row.project)}</strong>
          {row.branch && <code>{row.branch}</code>}
          {row.agent && <span>{row.agent}</span>}
        </span>
        <span class="session-state">
          {needs.length ? "Needs you" : running ? STATES[state] : when.format(row.used)}
        </span>
        {about && <span class="session-about">{about}</span>}
        {needs.slice(0, MOST_NEEDS).map(({ id, kind, text }) => (
          <span key={id} class="session-need">
            <span>{KINDS[kind]}</span> {text}
          </span>
        ))}
        {needs.length > MOST_NEEDS && <span class="session-about">and {needs.length - MOST_NEEDS} more</span>}
      </a>
      {!running && <Actions row={row} overview={overview} onDeleted={onDeleted} />}
    </li>
  );
}

/** What can be done with a session that has ended. */
function Actions({ row, overview, onDeleted }: Props) {
  const [asking, setAsking] = useState<boolean>();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const last = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (asking !== undefined) last.current?.focus();
  }, [asking]);

  const attempt = (act: () => Promise<void>) => async () => {
    if (busy) return;
    setBusy(true);
    setError(undefined);
    await act().catch(({ message }: Error) => setError(message));
    setBusy(false);
  };
  const remove = attempt(async () => {
    await overview.delete(row);
    last.current?.closest("dialog")?.querySelector("input")?.focus();
    onDeleted();
  });

  return (
    <span class="session-actions" aria-busy={busy}>
      {asking ? (
        <button key="delete" type="button" class="button button-small button-danger" onClick={remove}>
          Delete for good
        </button>
      ) : (
        <button
          key="export"
          type="button"
          class="button button-small"
          onClick={attempt(async () => saveFile(await overview.list.export(row)))}
        >
          Export
        </button>
      )}
      {/* Cancel takes the place of Delete, so that a double click deletes nothing. */}
      <button ref={last} type="button" class="button button-small" onClick={() => setAsking(!asking)}>
        {asking ? "Cancel" : "Delete"}
      </button>
      {error && (
        <span class="session-error" role="alert">
          {error}
        </span>
      )}
    </span>
  );
}
