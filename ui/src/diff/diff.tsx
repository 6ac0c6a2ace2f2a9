// This brings a diffing library with it, so the first paint reaches it only through `lazy`.

import "./diff.css";
import type { ComponentChild } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Code } from "../code/code";
import type { highlight } from "../code/highlight";
import { highlighter } from "../code/highlighter";
import { type DiffSource, type FileDiff, filesOf, type Line } from "./files";

/** How many lines are drawn at first, and how many more at each request. */
const LINES = { first: 300, more: 1000 };

const LINE_TAGS = { added: "ins", removed: "del", same: "span", note: "span" } as const;

/** The changes to one file or several, with line numbers. */
export function Diff(source: DiffSource) {
  const files = useMemo(() => {
    try {
      return filesOf(source);
    } catch (error) {
      return error as Error;
    }
  }, Object.values(source));

  if (files instanceof Error) {
    return (
      <div class="diff">
        <p class="notice">Shown as written, since this is not a well-formed diff. {files.message}.</p>
        {"unified" in source && <Code text={source.unified} language="diff" />}
      </div>
    );
  }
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
  return useMemo(() => {
    const page = lines.slice(from, to);
    const coloured = highlight && colour(page, language, highlight);
    return (
      <div>
        {page.map((line) => {
          const Tag = LINE_TAGS[line.kind];
          return (
            <div class="diff-line" data-kind={line.kind} data-old={line.old} data-new={line.new}>
              <Tag>{coloured?.get(line) ?? line.text}</Tag>
            </div>
          );
        })}
      </div>
    );
  }, [lines, from, to, language, highlight]);
}

/** Highlights the text before and the text after apart, since their lines make no sense mixed. */
function colour(lines: Line[], language: string, run: typeof highlight): Map<Line, ComponentChild> {
  const coloured = new Map<Line, ComponentChild>();
  for (const side of ["old", "new"] as const) {
    const own = lines.filter((line) => line[side] !== undefined);
    const nodes = run(own.map(({ text }) => text).join("\n"), language);
    for (const [index, line] of own.entries()) coloured.set(line, nodes?.[index]);
  }
  return coloured;
}
