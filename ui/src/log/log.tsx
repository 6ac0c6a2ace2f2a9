import "./log.css";
import { useLayoutEffect, useState } from "preact/hooks";
import { writeClipboard } from "../clipboard";
import type { LogNode } from "../components.gen";
import { grouped, plural } from "../count";
import { watchSource } from "../data/live";
import { Icon } from "../icon";
import { useSession } from "../session/session";
import { named } from "../surface/loading";
import { useScope } from "../surface/scope";
import { MAX_LOG_SEARCH } from "../wire";
import { Lines } from "./lines";
import { LogReader } from "./reader";

export function Log({ node }: { node: LogNode }) {
  const session = useSession();
  const scope = useScope();
  const reader = scope.keep(
    `log ${node.key}`,
    () => new LogReader(session, { surface: scope.id, key: node.key }),
  );
  useLayoutEffect(() => {
    let stop = () => {};
    let current = true;
    const loaded = new Promise<void>((resolve) => {
      stop = watchSource(session, scope.id, node.key, async () => {
        await reader.refresh();
        const failure = reader.failure.peek();
        if (failure && current) scope.problem(`${named(node)}: ${failure}`);
        resolve();
      });
    });
    scope.holdPaint(loaded);
    return () => {
      current = false;
      stop();
    };
  }, [node]);

  const shown = reader.shown.value;
  const { lines } = reader.counts.value;
  const file = node.source?.split(/[\\/]/).at(-1);
  const name = node.title || file || "Log";
  const empty = !shown?.lines.length;
  const live = file && shown && !shown.saved && !shown.missing;
  const origin = [live && "live", node.title && file && `from ${file}`].filter(Boolean).join(" ");
  const trouble =
    reader.failure.value ??
    (shown?.missing && !empty && `${file} is gone. The log carries on when the file is back.`);
  const note =
    shown?.note ?? (reader.restarted.value && "The log has started again, and its earlier lines are gone.");
  return (
    <div class="panel log">
      <div class="table-bar">
        {(node.title || file) && <strong>{name}</strong>}
        <span class="table-count">
          {[lines && plural(lines, "line"), origin].filter(Boolean).join(" · ")}
        </span>
        <div class="table-tools">
          {!empty && (
            <div class="log-actions">
              <NextError reader={reader} />
              <Copy reader={reader} />
            </div>
          )}
          {!shown?.saved && <Search reader={reader} />}
        </div>
      </div>
      <div role="status">
        {trouble && <p class="table-notice table-trouble">{trouble}</p>}
        {note && <p class="table-notice">{note}</p>}
      </div>
      <Lines reader={reader} name={name} height={node.height} />
      {shown && empty && !shown.note && (
        <p class="table-empty">{shown.missing ? `Waiting for ${file} to be written.` : "No output yet."}</p>
      )}
      <JumpToEnd reader={reader} />
    </div>
  );
}

function JumpToEnd({ reader }: { reader: LogReader }) {
  if (!reader.viewport.away.value || !reader.shown.value) return null;
  function jump() {
    reader.toEnd();
    reader.viewport.scroller?.focus({ preventScroll: true });
  }
  return (
    <button type="button" class="button button-small log-jump" onClick={jump}>
      <Icon name="down" size={14} />
      Jump to end
    </button>
  );
}

function NextError({ reader }: { reader: LogReader }) {
  const { errors } = reader.counts.value;
  const hit = reader.hit.value;
  if (!errors || reader.shown.value?.missing) return null;
  const visiting = hit?.search === "";
  return (
    <>
      {/* A count that rises by itself is not read out. */}
      <span class="table-count log-errors" aria-live={visiting ? "polite" : "off"}>
        {visiting && `${grouped(hit.ordinal)} of `}
        {plural(Math.max(errors, visiting ? hit.ordinal : 0), "error line")}
      </span>
      <button
        type="button"
        class="table-tool"
        title="With Shift, the previous one"
        onClick={({ shiftKey }) => reader.step("", shiftKey)}
      >
        Next error
      </button>
    </>
  );
}

function Search({ reader }: { reader: LogReader }) {
  const search = reader.search.value;
  const { matches } = reader.counts.value;
  const hit = reader.hit.value;
  function tally(): string {
    if (matches === undefined) return "Searching…";
    if (hit?.search === search)
      return `${grouped(hit.ordinal)} of ${grouped(Math.max(matches, hit.ordinal))}`;
    return matches ? plural(matches, "line") : "No matches";
  }
  const stepper = (label: string, back: boolean) => (
    <button
      type="button"
      class={`button-icon${back ? " log-back" : ""}`}
      aria-label={label}
      title={label}
      disabled={matches === 0}
      onClick={() => reader.step(search, back)}
    >
      <Icon name="down" size={14} />
    </button>
  );
  return (
    <div class="log-search">
      <input
        type="search"
        class="input"
        placeholder="Search"
        aria-label="Search"
        maxLength={MAX_LOG_SEARCH}
        value={search}
        onInput={({ currentTarget }) => reader.find(currentTarget.value)}
        onKeyDown={({ key, shiftKey, isComposing }) => {
          if (key === "Enter" && search && !isComposing) reader.step(search, shiftKey);
        }}
      />
      <span class="table-count" aria-live="polite">
        {search && tally()}
      </span>
      {search && stepper("Previous match", true)}
      {search && stepper("Next match", false)}
    </div>
  );
}

function Copy({ reader }: { reader: LogReader }) {
  const [label, setLabel] = useState("Copy");
  async function copy() {
    const log = reader.text();
    try {
      await writeClipboard(log.then(({ text }) => new Blob([text])));
      setLabel((await log).partial ? "Copied in part" : "Copied");
    } catch (error) {
      reader.session.refusal.value = { summary: "Copy", reason: (error as Error).message };
    }
  }
  return (
    <button
      type="button"
      class="table-tool"
      title="Copy as plain text"
      aria-live="polite"
      onClick={copy}
      onBlur={() => setLabel("Copy")}
    >
      {label}
    </button>
  );
}
