// All that a file shows besides its lines: its header, what has no lines, and the gaps between hunks.

import "./file.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { grouped, plural } from "../count";
import { Board, PinButton } from "../pins/board";
import { useSession } from "../session/session";
import type { DiffFile } from "../wire";
import { type FileComments, notesUnder, threadsIn } from "./comments";
import type { Content } from "./content";
import type { Entry, RowsBlock } from "./layout";
import type { Side } from "./lines";
import type { Reading } from "./reading";
import { spotOfFile } from "./spots";

/** How many unchanged lines unfold at a time. */
const STEP = 20;

const FOLDED = { lock: "lock file", generated: "generated" };
const MODES: Record<string, string> = {
  "100755": "executable",
  "120000": "symbolic link",
  "160000": "submodule",
};

/** The numbers of lines added and removed. */
export function Counts({ added, removed }: Pick<DiffFile, "added" | "removed">) {
  return (
    <span class="diff-count">
      {added > 0 && <span class="diff-added">+{grouped(added)}</span>}{" "}
      {removed > 0 && <span class="diff-removed">−{grouped(removed)}</span>}
    </span>
  );
}

function remarksOn({ status, oldPath, oldMode, newMode, folded }: DiffFile): string[] {
  const mode = newMode ?? oldMode;
  return [
    status === "added" && "new",
    (status === "deleted" || status === "conflicted") && status,
    oldPath && `${status === "copied" ? "copied" : "renamed"} from ${oldPath}`,
    oldMode && newMode ? `mode ${oldMode} → ${newMode}` : mode && (MODES[mode] ?? `mode ${mode}`),
    folded && FOLDED[folded],
  ].filter((remark): remark is string => !!remark);
}

/** A file's name, which folds it. */
export function FileTitle({ entry, reading }: { entry: Entry; reading: Reading }) {
  const { file } = entry;
  const folded = reading.isFolded(entry);
  const name = file.path.lastIndexOf("/") + 1;
  const remarks = remarksOn(file).join(" · ");
  return (
    <button
      type="button"
      class="diff-title"
      title={`${file.path} ${remarks}`.trim()}
      aria-expanded={!folded}
      onClick={() => reading.fold(entry, !folded)}
    >
      <code>
        <span class="diff-folder">{file.path.slice(0, name)}</span>
        <span>{file.path.slice(name) || "Changes"}</span>
      </code>{" "}
      {remarks && <span class="diff-remark">{remarks}</span>} <Counts {...file} />
    </button>
  );
}

interface Props {
  index: number;
  content: Content;
  reading: Reading;
  hold(loaded: Promise<unknown>): void;
}

export function About({ entry, index, content, reading, hold }: Props & { entry: Entry }) {
  const { file } = entry;
  const sides = [file.status !== "added" && "old", file.status !== "deleted" && "new"] as const;
  const silent = !file.private && !file.image && !file.notes?.length;
  return (
    <div class="diff-about" data-index={index}>
      {file.private && <Private entry={entry} content={content} reading={reading} />}
      {silent && <p>{whyEmpty(file, content)}</p>}
      {file.notes?.map((note) => (
        <p>{note}</p>
      ))}
      {file.image && (
        <div class="diff-pictures">
          {sides.map(
            (side) => side && <Picture key={side} entry={entry} side={side} content={content} hold={hold} />,
          )}
        </div>
      )}
    </div>
  );
}

function whyEmpty({ binary, status }: DiffFile, { held }: Content): string {
  if (binary) return "Binary file, not shown.";
  if (status === "added" || status === "deleted") return "Empty file.";
  return held.ignoreSpace ? "No lines changed, apart from any whitespace." : "No lines changed.";
}

function Private({ entry, content, reading }: { entry: Entry } & Pick<Props, "content" | "reading">) {
  const { owner, refusal } = useSession();
  async function reveal({ currentTarget }: MouseEvent) {
    (currentTarget as HTMLElement).closest<HTMLElement>(".diff-scroller")?.focus({ preventScroll: true });
    try {
      await content.ask({ type: "diff_reveal", ...content.held, file: entry.index });
      reading.attempt.value++;
    } catch (error) {
      refusal.value = { summary: "Reveal", reason: (error as Error).message };
    }
  }
  return (
    <p>
      This file is private, so its content is hidden.{" "}
      {owner.value && (
        <button type="button" class="button button-small" onClick={reveal}>
          Reveal
        </button>
      )}
    </p>
  );
}

function Picture({
  entry,
  side,
  content,
  hold,
}: { entry: Entry; side: Side } & Pick<Props, "content" | "hold">) {
  const [shown, setShown] = useState<{ image?: HTMLImageElement; problem?: string }>({});
  useLayoutEffect(() => {
    let current = true;
    const read = async () => {
      const image = new Image();
      image.src = (await content.picture(entry.index, side)) ?? "";
      await image.decode();
      return { image };
    };
    hold(
      read()
        .catch((error: Error) => ({ problem: `This picture cannot be shown. ${error.message}` }))
        .then((result) => current && setShown(result)),
    );
    return () => {
      current = false;
    };
  }, [content]);

  const { image, problem } = shown;
  const name = side === "old" ? "Before" : "After";
  const pins = { name: `${name}: ${entry.file.path}`, placing: useSignal(false) };
  return (
    <figure data-side={side}>
      <div>
        {image ? (
          <span>
            <img src={image.src} alt={pins.name} />
            <Board {...pins} spot={spotOfFile(content, entry, side)} />
          </span>
        ) : (
          problem
        )}
      </div>
      <figcaption>
        {name}
        {image && ` · ${image.naturalWidth} × ${image.naturalHeight}`}
        {image && <PinButton {...pins} />}
      </figcaption>
    </figure>
  );
}

/** Unchanged lines that are folded away. */
export function Gap({
  block,
  index,
  reading,
  comments,
}: { block: RowsBlock; comments?: FileComments } & Pick<Props, "index" | "reading">) {
  const { entry, stretch } = block;
  const { newLines } = entry.file;
  const count = block.to - block.from;
  const [from, to] = [stretch.oldStart + block.from, stretch.oldStart + block.to];
  const hasAbove = stretch.newStart + block.from > 1;
  const hasBelow = stretch.newStart + block.to <= (newLines ?? 0);

  const unfold = (text: string, label: string, first: number, end: number) => (
    <button
      key={first === from && end === to ? "all" : text}
      type="button"
      aria-label={label}
      title={label}
      onClick={({ currentTarget }) => {
        // The button is about to go, and the focus must not go with it.
        if (count - (end - first) <= STEP)
          currentTarget.closest<HTMLElement>(".diff-scroller")?.focus({ preventScroll: true });
        reading.unfold(entry, [first, end]);
      }}
    >
      {text}
    </button>
  );
  const hidden = threadsIn(notesUnder(block, comments).map(({ note }) => note));
  function showHidden({ currentTarget }: MouseEvent): void {
    (currentTarget as HTMLElement).closest<HTMLElement>(".diff-scroller")?.focus({ preventScroll: true });
    for (const spot of hidden) reading.unfoldAround(entry, spot);
  }
  const all = plural(count, "unchanged line");
  return (
    <div class="diff-gap" data-index={index}>
      {newLines && count > 0 ? (
        <>
          {count > STEP && hasAbove && unfold(`↓ ${STEP}`, `Unfold ${STEP} lines down`, from, from + STEP)}
          {count > STEP && hasBelow && unfold(`↑ ${STEP}`, `Unfold ${STEP} lines up`, to - STEP, to)}
          {unfold(all, `Unfold ${all}`, from, to)}
        </>
      ) : (
        <span>{count > 0 ? all : "⋯"}</span>
      )}
      {hidden.length > 0 && newLines && (
        <button type="button" onClick={showHidden}>
          Show {plural(hidden.length, "comment")}
        </button>
      )}
      {block.to === stretch.length && stretch.heading && <code>{stretch.heading}</code>}
    </div>
  );
}
