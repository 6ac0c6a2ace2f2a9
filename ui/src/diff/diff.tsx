// This brings a diffing library with it, so the first paint reaches it only through `lazy`.

import "./diff.css";
import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { Code } from "../code/code";
import type { highlight } from "../code/highlight";
import { highlighter } from "../code/highlighter";
import { inPieces } from "../code/long";
import { usePaced } from "../pace";
import { type DiffSource, type FileDiff, filesOf, type Line } from "./files";

/** How many lines are drawn at first, and how many more at each request. */
const LINES = { first: 300, more: 1000 };

/** More would hold up the page. */
const MOST_FILES = 500;

/** How many characters take as long to draw as an empty line. */
const LINE_WEIGHT = 50;

const LINE_TAGS = { added: "ins", removed: "del", same: "span", note: "span" } as const;

/** The changes to one file or several, with line numbers. */
export function Diff(source: DiffSource) {
  const texts = Object.values(source);
  const size = texts.reduce((sum, text) => sum + (text?.length ?? 0), 0);
  return <>{usePaced(size, () => draw(source), texts)}</>;
}

function draw(source: DiffSource) {
  const asWritten = (reason: string) => (
    <div class="diff">
      <p class="notice">Shown as written, since {reason}.</p>
      {"unified" in source && <Code text={source.unified} language="diff" />}
    </div>
  );
  let files: FileDiff[];
  try {
    files = filesOf(source);
  } catch (error) {
    return asWritten(`this is not a well-formed diff. ${(error as Error).message}`);
  }
  if (files.length > MOST_FILES) return asWritten(`it changes more than ${MOST_FILES} files`);
  let before = 0;
  return (
    <div class="diff" dir="ltr">
      {files.map((file) => {
        const folded = before >= LINES.first;
        before += file.lines.length;
        return <FileView key={file.path} file={file} folded={folded} />;
      })}
      {files.length === 0 && <p class="notice">No changes.</p>}
    </div>
  );
}

/** The numbers of lines added and removed. */
export function DiffCount({ added, removed }: Pick<FileDiff, "added" | "removed">) {
  return (
    <span class="diff-count">
      {added > 0 && <span class="diff-added">+{added}</span>}{" "}
      {removed > 0 && <span class="diff-removed">−{removed}</span>}
    </span>
  );
}

function FileView({ file, folded }: { file: FileDiff; folded: boolean }) {
  const [open, setOpen] = useState(!folded);
  return (
    <details class="diff-file" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{file.path || "Changes"}</code>
        {file.remark && <span class="diff-remark">{file.remark}</span>}
        <DiffCount {...file} />
      </summary>
      {open && <Lines file={file} />}
    </details>
  );
}

function Lines({ file: { path, lines } }: { file: FileDiff }) {
  const [shown, setShown] = useState(LINES.first);
  if (lines.length === 0) return <p class="diff-more">No lines changed.</p>;

  const pages: ComponentChild[] = [];
  for (let from = 0, to = LINES.first; from < shown; from = to, to += LINES.more) {
    pages.push(<Page lines={lines} from={from} to={to} language={path.split(/[./\\]/).at(-1) ?? ""} />);
  }
  const highest = lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 0);
  const left = lines.length - shown;
  return (
    <div style={{ "--digits": String(highest).length }}>
      {pages}
      {left > 0 && (
        <button type="button" class="button-link diff-more" onClick={() => setShown(shown + LINES.more)}>
          Show more ({left.toLocaleString()} {left === 1 ? "line" : "lines"} left)
        </button>
      )}
    </div>
  );
}

function Page({ lines, from, to, language }: { lines: Line[]; from: number; to: number; language: string }) {
  const highlight = highlighter();
  const page = lines.slice(from, to);
  const size = page.reduce((sum, { text }) => sum + text.length + LINE_WEIGHT, 0);
  return <>{usePaced(size, drawLines, [lines, from, to, language, highlight])}</>;

  function drawLines() {
    const coloured = highlight && colour(page, language, highlight);
    return (
      <div>
        {page.map((line) => {
          const Tag = LINE_TAGS[line.kind];
          return (
            <div class="diff-line" data-kind={line.kind} data-old={line.old} data-new={line.new}>
              <Tag>{coloured?.get(line) ?? inPieces(line.text)}</Tag>
            </div>
          );
        })}
      </div>
    );
  }
}

/** Highlights the text before and the text after apart, since their lines make no sense mixed. */
function colour(lines: Line[], language: string, run: typeof highlight): Map<Line, ComponentChild> {
  const coloured = new Map<Line, ComponentChild>();
  for (const side of ["old", "new"] as const) {
    const own = lines.filter((line) => line[side] !== undefined);
    const nodes = run(own.map(({ text }) => text).join("\n"), language);
    if (Array.isArray(nodes)) for (const [index, line] of own.entries()) coloured.set(line, nodes[index]);
  }
  return coloured;
}
