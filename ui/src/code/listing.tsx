// A file's code, with its line numbers. Long code is whole in the document, for the browser to search and copy, but as
// plain text: a block gets its lines and colours when it comes near the view.

import "./code.css";
import "./listing.css";
import type { ComponentChild, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { usePaced } from "../pace";
import { NotCompared, useEarlier } from "../review/earlier";
import { useReview, useSpot, useTarget } from "../review/hooks";
import { same } from "../same";
import { useHighlighting } from "../surface/loading";
import type { Spot } from "../wire";
import { type Block, blocksOf } from "./blocks";
import { type LineChanges, lineChanges } from "./changes";
import { lineButton, takesComments, useGutter } from "./gutter";
import { highlighter } from "./highlighter";
import { inPieces } from "./long";
import { type Attention, hasLine, lastLine, type Note, Notes, notesIn, shadeOf } from "./notes";

/** Code of so few blocks is drawn at once. Of longer code, only the first is. */
const FEW_BLOCKS = 5;
/** How far from the view a block counts as near. */
const NEAR = { rootMargin: "600px", scrollMargin: "600px" };

interface Props {
  text: string;
  language: string;
  firstLine: number;
  /** Lines to point out and scroll to, by their numbers. */
  marked?: { first: number; last: number };
  /** It is a block of code among other things: its lines have no numbers, and do not wrap. */
  bare?: boolean;
}

export function Listing({ text, language, firstLine, marked, bare }: Props) {
  const highlights = !bare || !!language;
  useHighlighting(highlights);
  const highlight = highlights ? highlighter() : undefined;
  const root = useRef<HTMLPreElement>(null);
  const { notes, attention, commentable } = useComments(root, text, firstLine);
  const { earlier, problem, busy } = useEarlier(useSpot().key, text);
  const changes = useMemo(() => (earlier && !busy ? lineChanges(earlier) : undefined), [earlier, busy]);
  const blocks = useMemo(() => blocksOf(text), [text]);
  const coloured = usePaced(text.length, () => ({ text, lines: highlight?.(text, language) }), [
    highlight,
    text,
    language,
  ]);
  const whole = coloured?.text === text ? coloured.lines : undefined;
  const last = blocks.at(-1) as Block;

  function colour({ start, lines }: Block): ComponentChild[][] | undefined {
    const all =
      whole === "too long"
        ? highlight?.(lines.join("\n"), language)
        : whole?.slice(start, start + lines.length);
    return Array.isArray(all) ? all : undefined;
  }
  return (
    <>
      <NotCompared problem={problem} />
      <pre
        ref={root}
        class={bare ? "code-block listing listing-bare" : "listing"}
        // The keyboard must be able to scroll one that does not wrap.
        tabIndex={bare ? 0 : -1}
        dir="ltr"
        data-compared={earlier || busy ? !busy : undefined}
        style={{ "--digits": String(firstLine + last.start + last.lines.length - 1).length }}
      >
        <code>
          {blocks.map((block, i) => (
            <Lines
              key={i}
              {...{ block, colour, marked, notes, attention, commentable, changes }}
              first={firstLine + block.start}
              eager={i === 0 || blocks.length <= FEW_BLOCKS}
              colours={whole}
            />
          ))}
        </code>
      </pre>
      {bare && whole === "too long" && blocks.length === 1 && (
        <p class="notice">Shown without colours, since it or its lines are too long.</p>
      )}
    </>
  );
}

function useComments(root: RefObject<HTMLElement | null>, text: string, firstLine: number) {
  const review = useReview();
  const base = useSpot();
  const draws = ({ line, pin, since, trail = [] }: Spot) =>
    !!line && !pin && !since && same(trail, base.trail ?? []);
  useTarget({
    draws,
    reveal(place) {
      const line =
        draws(place) && root.current?.querySelector(`.listing-line[data-line="${lastLine(place)}"]`);
      if (line) line.scrollIntoView({ block: "center" });
    },
  });
  const lines = useMemo(() => text.split(/\r?\n/), [text]);
  const chosen = useGutter<number>(root, {
    lineOf: ({ dataset }) => Number(dataset.line),
    between(anchor, head) {
      const [line, endLine] = [Math.min(anchor, head), Math.max(anchor, head)];
      const quote = lines.slice(line - firstLine, endLine - firstLine + 1).join("\n");
      return { spot: { ...base, line, endLine }, quote };
    },
  });
  return {
    notes: notesIn(review, base.key).filter(({ spot }) => draws(spot)),
    attention: { chosen: chosen.value?.spot, current: review?.current.value },
    commentable: takesComments(review),
  };
}

interface LinesProps extends Pick<Props, "marked"> {
  block: Block;
  /** The number of the block's first line. */
  first: number;
  eager: boolean;
  colour(block: Block): ComponentChild[][] | undefined;
  /** It changes when `colour` has something else to give. */
  colours: unknown;
  notes: Note[];
  attention: Attention;
  commentable: boolean;
  changes?: LineChanges;
}

function Lines({
  block,
  first,
  eager,
  marked,
  colour,
  colours,
  attention,
  commentable,
  changes,
  ...props
}: LinesProps) {
  const element = useRef<HTMLSpanElement>(null);
  const [near, setNear] = useState(false);
  const wanted = !!marked && marked.first >= first && marked.first < first + block.lines.length;
  const touches = (spot: Spot) => lastLine(spot) >= first && (spot.line ?? 0) < first + block.lines.length;
  const notes = props.notes.filter(({ spot }) => touches(spot));
  const changed = !!changes && block.lines.some((_, i) => changes.touches(first + i));
  const drawn = eager || near || wanted || changed || notes.length > 0;
  const shades =
    notes.length > 0 || (attention.chosen && touches(attention.chosen))
      ? block.lines.map((_, i) => shadeOf(notes, attention, (spot) => hasLine(spot, first + i)))
      : [];

  useLayoutEffect(() => {
    if (drawn || !element.current) return;
    const observer = new IntersectionObserver(
      (seen) => seen.some((s) => s.isIntersecting) && setNear(true),
      NEAR,
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [drawn]);
  useLayoutEffect(() => {
    if (wanted)
      element.current?.querySelector(`[data-line="${marked.first}"]`)?.scrollIntoView({ block: "center" });
  }, [wanted]);

  const content = useMemo(() => {
    if (!drawn) return `${block.lines.join("\n")}\n`;
    const coloured = colour(block);
    return block.lines.map((line, i) => {
      const isMarked = marked && first + i >= marked.first && first + i <= marked.last;
      return (
        <span
          key={i}
          class={isMarked ? "listing-line listing-marked" : "listing-line"}
          data-line={first + i}
          data-shade={shades[i]}
          data-change={changes?.added.has(first + i) ? "added" : undefined}
        >
          {commentable && lineButton({ number: first + i, first: block.start + i === 0 })}
          {coloured?.[i] ?? inPieces(line)}
          {"\n"}
        </span>
      );
    });
  }, [block, first, drawn, colours, marked?.first, marked?.last, shades.join(), changes]);
  const withNotes = (line: ComponentChild, i: number) => {
    const own = notes.filter(({ spot }) => lastLine(spot) === first + i);
    return [
      block.start + i === 0 && changes?.removedAfter(first - 1),
      line,
      own.length > 0 && <Notes key={`under ${i}`} notes={own} />,
      changes?.removedAfter(first + i),
    ].filter(Boolean);
  };

  return (
    <span
      ref={element}
      class={eager || wanted || notes.length > 0 ? "listing-block" : "listing-block listing-far"}
      style={{ "--lines": block.lines.length }}
    >
      {(notes.length > 0 || changed) && Array.isArray(content) ? content.flatMap(withNotes) : content}
    </span>
  );
}
