// A diff, wherever it is: on a surface, in the chat or in an export. The first paint reaches it only through `lazy`.

import "../code/code.css";
import "./diff.css";
import { computed } from "@preact/signals";
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { grouped, plural } from "../count";
import { useSession } from "../session/session";
import { FileActions, Progress } from "./actions";
import { Blocks } from "./blocks";
import { commentsOn } from "./comments";
import type { Content } from "./content";
import { Counts, FileTitle } from "./file";
import { FindBar, type Results } from "./find";
import { prefersSplit, type Reading } from "./reading";
import { useThreads } from "./reviewing";
import { FileTree } from "./tree";

/** The least width for the split view, and for the tree beside the lines. */
const WIDE = { split: 720, tree: 860 };
/** A diff of fewer changed lines offers no Find, though its key works. */
const WORTH_SEARCHING = 30;

interface Props {
  reading: Reading;
  /** The last that could be read. It stays through an error. */
  content?: Content;
  error?: Error;
  root?: RefObject<HTMLDivElement | null>;
  /** Is told of whatever is still loading. */
  hold?(loaded: Promise<unknown>): void;
  /** Goes in the bar at the top. */
  children?: ComponentChildren;
}

export function Diff({ root: given, content, error, ...props }: Props) {
  const own = useRef<HTMLDivElement>(null);
  const root = given ?? own;
  const room = useRoom(root);
  return (
    <div ref={root} class="diff" dir="ltr">
      {error && <p class="failure">This diff cannot be read. {error.message}</p>}
      {content && <Panel key={props.reading} {...props} root={root} content={content} room={room} />}
    </div>
  );
}

/** What an element is wide enough for. */
function useRoom(element: RefObject<HTMLElement | null>) {
  const [split, setSplit] = useState(false);
  const [tree, setTree] = useState(false);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const width = entry?.contentRect.width;
      if (!width) return; // it is folded away
      setSplit(width >= WIDE.split);
      setTree(width >= WIDE.tree);
    });
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return { split, tree };
}

type PanelProps = Props & Required<Pick<Props, "content" | "root">> & { room: ReturnType<typeof useRoom> };

function Panel({ content, reading, root, room, hold = () => {}, children }: PanelProps) {
  const { summary, entries } = content;
  const [only] = entries.length === 1 ? entries : [];
  const hasLines = entries.some(({ file }) => file.hunks.length > 0);
  // One side of a file that is new or deleted would be blank.
  const canSplit = room.split && hasLines && only?.file.status !== "added" && only?.file.status !== "deleted";
  const split = canSplit && prefersSplit.value;
  const commented = useMemo(() => commentsOn(content, reading.review), [content]);
  const layout = useMemo(() => {
    // Comments under lines are no part of the layout, so it waits for this list to change.
    const atTop = computed(() =>
      JSON.stringify([...commented.value].flatMap(([id, { top }]) => (top[0] ? id : []))),
    );
    return computed(() => reading.layOut(content, split, new Set(JSON.parse(atTop.value))));
  }, [content, split]).value;
  const comments = commented.value;
  useThreads(content, reading, comments);
  const tree = entries.length > 1 && (reading.showTree.value ?? room.tree);
  useLayoutEffect(() => {
    reading.showTree.value = undefined;
  }, [room.tree]);

  const [finding, setFinding] = useState(0);
  const [results, setResults] = useState<Results>();
  const part = (selector: string) => root.current?.querySelector<HTMLElement>(selector);
  useLayoutEffect(() => {
    const input = part(".diff-find input") as HTMLInputElement | undefined;
    input?.focus();
    input?.select();
  }, [finding]);
  function closeFind(): void {
    setFinding(0);
    setResults(undefined);
    part(".diff-scroller")?.focus({ preventScroll: true });
  }
  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (key.toLowerCase() !== "f" || ctrlKey === metaKey || altKey || shiftKey || !hasLines) return;
    event.preventDefault();
    setFinding(finding + 1);
  }
  /** Without room for both, the tree stands above the lines until a file is chosen. */
  function onGo(): void {
    if (room.tree) return;
    reading.showTree.value = undefined;
    part(".diff-scroller")?.focus({ preventScroll: true });
  }

  const listed = layout.starts.size;
  const hidden = summary.files.filter((file) => file.private).length;

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from its controls
    <div class="diff-panel" data-single={!!only} onKeyDown={onKeyDown}>
      <div class="diff-bar">
        {only ? (
          <FileTitle entry={only} reading={reading} />
        ) : (
          <p class="diff-total">
            {entries.length > 0 ? `${plural(entries.length, "file")} changed` : emptyText(content)}{" "}
            <Counts {...summary} />
            {hidden > 0 && <span class="diff-remark"> · {grouped(hidden)} private, not counted</span>}
            {listed < entries.length && <span class="diff-remark"> · {grouped(listed)} shown</span>}
            {!tree && <Progress entries={entries} reading={reading} brief />}
            {summary.about && (entries.length > 0 || !content.held.since) && (
              <span class="diff-remark diff-compared">{summary.about}</span>
            )}
          </p>
        )}
        {children}
        <div class="diff-tools">
          {only && <FileActions entry={only} {...{ content, reading }} comments={comments.get(only.id)} />}
          {entries.length > 1 && <Toggle name="Files" on={tree} set={reading.showTree} />}
          {canSplit && <Toggle name="Split" on={split} set={prefersSplit} />}
          {(summary.canIgnoreSpace || reading.ignoreSpace.value) && (
            <Toggle name="Hide whitespace" on={reading.ignoreSpace.value} set={reading.ignoreSpace} />
          )}
          {hasLines && (!only || summary.added + summary.removed >= WORTH_SEARCHING) && (
            <button
              type="button"
              class="diff-tool"
              aria-expanded={finding > 0}
              onClick={() => (finding ? closeFind() : setFinding(1))}
            >
              Find
            </button>
          )}
        </div>
      </div>
      {finding > 0 && (
        <FindBar
          content={content}
          reading={reading}
          results={results}
          onResults={setResults}
          onClose={closeFind}
        />
      )}
      <Failure content={content} reading={reading} />
      <div class="diff-body" data-beside={room.tree}>
        {tree && <FileTree {...{ entries, reading, comments, onGo }} />}
        {layout.blocks.length > 0 && (
          <Blocks
            layout={layout}
            content={content}
            reading={reading}
            results={results?.content === content ? results : undefined}
            comments={comments}
            hold={hold}
          />
        )}
        {listed === 0 && entries.length > 0 && <p class="diff-about">No file matches the filter.</p>}
      </div>
    </div>
  );
}

function emptyText({ summary, held }: Content): string {
  if (held.since) return "No changes since your review.";
  return summary.notes?.length ? "No changed files." : "No changes.";
}

function Toggle({ name, on, set }: { name: string; on: boolean; set: { value?: boolean } }) {
  const toggle = () => {
    set.value = !on;
  };
  return (
    <button type="button" class="diff-tool" aria-pressed={on} onClick={toggle}>
      {name}
    </button>
  );
}

/** Lines that could not be fetched. The page says itself that it is offline, and loads the diff when it is back. */
function Failure({ content, reading }: { content: Content; reading: Reading }) {
  const online = useSession().transport.status.value === "online";
  const failure = content.failure.value;
  if (!failure || !online) return null;
  return (
    <p class="failure" role="alert">
      {failure.cause === "diff_changed"
        ? "The diff has changed, and the rest of this version is gone."
        : failure.message}{" "}
      <button type="button" class="button button-small" onClick={() => reading.attempt.value++}>
        Load again
      </button>
    </p>
  );
}
