// Searching a diff. The server does it, since the page has only the lines that were in view.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { grouped } from "../count";
import { coalesced } from "../data/live";
import { Icon } from "../icon";
import type { DiffFound, DiffMatch } from "../wire";
import type { Content } from "./content";
import type { Reading } from "./reading";

/** What a search found in one version of a diff. */
export interface Results {
  content: Content;
  found: DiffFound;
  at(file: number, line: number): DiffMatch[] | undefined;
  index: number;
  current?: DiffMatch;
  /** The current match, if the user went to it. A new version of the diff does not move the view. */
  sought?: DiffMatch;
}

interface Props {
  content: Content;
  reading: Reading;
  results?: Results;
  onResults(results?: Results): void;
  onClose(): void;
}

export function FindBar({ content, reading, results, onResults, onClose }: Props) {
  const [text, setText] = useState("");
  const [matchCase, setMatchCase] = useState(false);
  const [problem, setProblem] = useState<string>();
  const latest = useRef({ content, text, matchCase, results, searched: "" }).current;
  Object.assign(latest, { content, text, matchCase, results });

  function go(results: Results, index: number): void {
    const { matches } = results.found;
    const at = (index + matches.length) % matches.length || 0;
    const current = matches[at];
    const entry = current && results.content.entries[current.file];
    if (entry) reading.go({ entry, line: current.line });
    onResults({ ...results, index: at, current, sought: current && { ...current } });
  }

  // One request at a time, so that typing does not queue a search for each key.
  const search = useMemo(
    () =>
      coalesced(async () => {
        const { content, text, matchCase } = latest;
        const query = `${matchCase} ${text}`;
        try {
          const found = text && (await content.ask({ type: "diff_find", ...content.held, text, matchCase }));
          if (latest.text !== text || latest.content !== content) return;
          setProblem(undefined);
          if (!found) onResults(undefined);
          else if (query !== latest.searched) go(resultsOf(content, found, 0), 0);
          else onResults(resultsOf(content, found, latest.results?.index ?? 0));
          latest.searched = query;
        } catch (error) {
          setProblem((error as Error).message);
        }
      }),
    [],
  );
  useLayoutEffect(() => void search(), [content, text, matchCase]);
  useLayoutEffect(
    () => () => {
      latest.text = "";
    },
    [],
  );

  const step = (by: number) => results && go(results, results.index + by);
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter" && event.target instanceof HTMLInputElement) step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const none = !results?.current;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from its controls
    <div class="diff-find" onKeyDown={onKeyDown}>
      <input
        class="input"
        type="search"
        aria-label="Find in the diff"
        placeholder="Find in the diff"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <span role="status">{problem ?? (results && countOf(results))}</span>
      <button type="button" class="diff-tool" disabled={none} onClick={() => step(-1)}>
        Previous
      </button>
      <button type="button" class="diff-tool" disabled={none} onClick={() => step(1)}>
        Next
      </button>
      <button
        type="button"
        class="diff-tool"
        aria-pressed={matchCase}
        onClick={() => setMatchCase(!matchCase)}
      >
        Match case
      </button>
      <button type="button" class="button-icon" aria-label="Close find" onClick={onClose}>
        <Icon name="close" />
      </button>
    </div>
  );
}

function resultsOf(content: Content, found: DiffFound, wanted: number): Results {
  const byLine = new Map<string, DiffMatch[]>();
  for (const match of found.matches) {
    const key = `${match.file} ${match.line}`;
    if (!byLine.get(key)?.push(match)) byLine.set(key, [match]);
  }
  const index = Math.max(Math.min(wanted, found.matches.length - 1), 0);
  return {
    content,
    found,
    index,
    current: found.matches[index],
    at: (file, line) => byLine.get(`${file} ${line}`),
  };
}

function countOf({ found: { matches, total }, index }: Results): string {
  if (total === 0) return "No matches";
  const first = total > matches.length ? `the first ${grouped(matches.length)} of ` : "";
  return `${grouped(index + 1)} of ${first}${grouped(total)}`;
}
