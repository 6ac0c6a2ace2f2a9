// Lines of code. Numbers, signs and remarks are drawn by rows.css from attributes, so they are never selected.

import "./rows.css";
import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";
import { lineButton } from "../code/gutter";
import { type Attention, hasLine, type Note, Notes, shadeOf } from "../code/notes";
import { grouped } from "../count";
import type { DiffLine, DiffMatch, Spot } from "../wire";
import { partsOf, type Token } from "./colors";
import { type FileComments, notesUnder } from "./comments";
import type { Content } from "./content";
import type { Results } from "./find";
import { type RowsBlock, rowsIn } from "./layout";
import type { Cell, Side } from "./lines";
import { spotOfFile } from "./spots";

const TAGS = { added: "ins", removed: "del", same: "span" } as const;

interface Props {
  block: RowsBlock;
  index: number;
  content: Content;
  results?: Results;
  comments?: FileComments;
  attention: Attention;
  /** Each line has a button to comment on it. */
  commentable: boolean;
}

export function Lines({ block, index, content, results, comments, attention, commentable }: Props) {
  const { stretch, split, entry } = block;
  const pieces = useMemo(() => content.piecesOf([block]), [block]);
  const arrived = pieces.map(({ lines, colours }) => (colours ? 2 : lines ? 1 : 0)).join();
  const cells = useMemo(() => rowsIn(block), [block]);

  /** In the unified view, an unchanged line is on both sides. */
  function shade(cell: Cell | undefined, side: Side) {
    const isIn = (spot: Spot) =>
      (!split || spot.side === side) && hasLine(spot, cell?.[spot.side ?? side]) && isInFile(spot);
    return shadeOf(comments?.inline.map(({ note }) => note) ?? [], attention, isIn);
  }
  function isInFile({ side, path = "", repeat }: Spot): boolean {
    const own = spotOfFile(content, entry, side);
    return path === own.path && repeat === own.repeat;
  }
  const shades = useMemo(
    () =>
      comments || attention.chosen
        ? cells.map((row) => row.map((cell, i) => shade(cell, i ? "new" : "old")))
        : [],
    [block, comments, attention],
  );

  function draw(cell: Cell | undefined, side: Side, row: number): ComponentChild {
    if (!cell) return <div class="diff-line" data-kind="blank" />;
    const { lines, colours, from } = content.pieceAt(stretch, cell.offset);
    const line = lines?.[cell.offset - from];
    const matches = stretch.first === undefined ? [] : results?.at(entry.index, stretch.first + cell.offset);
    // The split view has an unchanged line twice, and the current match is on its new side.
    const current = cell.kind === "same" && side === "old" ? undefined : results?.current;
    const Tag = TAGS[cell.kind];
    return (
      <div
        key={split ? side : row}
        class="diff-line"
        data-kind={cell.kind}
        data-path={entry.file.path}
        data-side={side}
        data-line={stretch.unnumbered ? undefined : cell[side]}
        data-old={cell.old}
        data-new={cell.new}
        data-shade={shades[row]?.[split && side === "new" ? 1 : 0]}
      >
        {commentable &&
          lineButton({
            number: cell[side],
            column: split ? side : undefined,
            description: side === "old" ? "Old side" : undefined,
          })}
        <Tag data-remark={line && remarkOn(line)}>
          {line && marked(line, colours?.[cell.offset - from], matches ?? [], current)}
        </Tag>
      </div>
    );
  }

  const rows = useMemo(
    () =>
      cells.map(([left, right], row) =>
        split ? (
          <div key={row} class="diff-pair">
            {draw(left, "old", row)}
            {draw(right, "new", row)}
          </div>
        ) : (
          draw(left, left?.kind === "removed" ? "old" : "new", row)
        ),
      ),
    [block, arrived, results, shades.flat().some(Boolean) && shades.join()],
  );
  return useMemo(() => {
    const notes = notesUnder(block, comments);
    const withNotes = (line: ComponentChild, at: number) => {
      const own = notes.flatMap(({ note, row }) => (row === at ? note : []));
      return own.length > 0 ? [line, <Under key={`under ${at}`} notes={own} split={split} />] : line;
    };
    return (
      <div
        class="diff-lines"
        data-index={index}
        data-unnumbered={stretch.unnumbered}
        aria-busy={arrived.includes("0") || undefined}
      >
        {notes.length > 0 ? rows.flatMap(withNotes) : rows}
      </div>
    );
  }, [rows, index, comments]);
}

/** In the split view, comments stand under their own side. */
function Under({ notes, split }: { notes: Note[]; split: boolean }) {
  const columns = split
    ? ["old", "new"].map((side) => notes.filter(({ spot }) => spot.side === side))
    : [notes];
  return (
    <div class="diff-under" data-split={split}>
      {columns.map((notes) => (
        <Notes notes={notes} />
      ))}
    </div>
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
