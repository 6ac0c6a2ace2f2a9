// Lines of code. Numbers, signs and remarks are drawn by rows.css from attributes, so they are never selected.

import "./rows.css";
import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";
import { grouped } from "../count";
import type { DiffLine, DiffMatch } from "../wire";
import { partsOf, type Token } from "./colors";
import type { Content } from "./content";
import type { Results } from "./find";
import { type RowsBlock, rowsIn } from "./layout";
import type { Cell, Side } from "./lines";

const TAGS = { added: "ins", removed: "del", same: "span" } as const;

interface Props {
  block: RowsBlock;
  index: number;
  content: Content;
  results?: Results;
}

export function Lines({ block, index, content, results }: Props) {
  const { stretch, split, entry } = block;
  const pieces = useMemo(() => content.piecesOf([block]), [block]);
  const arrived = pieces.map(({ lines, colours }) => (colours ? 2 : lines ? 1 : 0)).join();

  function draw(cell: Cell | undefined, side: Side): ComponentChild {
    if (!cell) return <div class="diff-line" data-kind="blank" />;
    const { lines, colours, from } = content.pieceAt(stretch, cell.offset);
    const line = lines?.[cell.offset - from];
    const matches = stretch.first === undefined ? [] : results?.at(entry.index, stretch.first + cell.offset);
    // The split view has an unchanged line twice, and the current match is on its new side.
    const current = cell.kind === "same" && side === "old" ? undefined : results?.current;
    const numbers: Partial<Cell> = stretch.unnumbered ? {} : cell;
    const Tag = TAGS[cell.kind];
    return (
      <div
        class="diff-line"
        data-kind={cell.kind}
        data-path={entry.file.path}
        data-side={side}
        data-line={numbers[side]}
        data-old={split ? undefined : numbers.old}
        data-new={split ? undefined : numbers.new}
      >
        <Tag data-remark={line && remarkOn(line)}>
          {line && marked(line, colours?.[cell.offset - from], matches ?? [], current)}
        </Tag>
      </div>
    );
  }

  const rows = useMemo(
    () =>
      rowsIn(block).map(([left, right]) =>
        split ? (
          <div class="diff-pair">
            {draw(left, "old")}
            {draw(right, "new")}
          </div>
        ) : (
          draw(left, left?.kind === "removed" ? "old" : "new")
        ),
      ),
    [block, arrived, results],
  );
  return useMemo(
    () => (
      <div class="diff-lines" data-index={index} aria-busy={arrived.includes("0") || undefined}>
        {rows}
      </div>
    ),
    [rows, index],
  );
}

function remarkOn({ cut, cr, noNewline }: DiffLine): string | undefined {
  const remarks = [cut && `${grouped(cut)} more bytes`, cr && "CRLF", noNewline && "no newline at the end"];
  return remarks.filter(Boolean).join(", ") || undefined;
}

function marked(
  { text, marks = [] }: DiffLine,
  tokens: Token[] | undefined,
  matches: DiffMatch[],
  current?: DiffMatch,
) {
  const found = matches.flatMap(({ start, end }) => [start, end]);
  const here = current && matches.includes(current) ? current : { start: 0, end: 0 };
  return partsOf(tokens ?? [{ text }], marks, found).map(({ text, scope, start, changed, found }) => {
    if (found)
      return <mark data-current={(start >= here.start && start < here.end) || undefined}>{text}</mark>;
    if (changed) return <span class="diff-word">{text}</span>;
    return scope ? <span class={scope}>{text}</span> : text;
  });
}
