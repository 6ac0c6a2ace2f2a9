// A file's code, with its line numbers. Long code is whole in the document, for the browser to search and copy, but as
// plain text: a block gets its lines and colours when it comes near the view.

import "./code.css";
import "./listing.css";
import type { ComponentChild } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { usePaced } from "../pace";
import { useHighlighting } from "../surface/loading";
import { type Block, blocksOf } from "./blocks";
import { highlighter } from "./highlighter";
import { inPieces } from "./long";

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
}

export function Listing({ text, language, firstLine, marked }: Props) {
  useHighlighting(true);
  const highlight = highlighter();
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
    <pre
      class="listing"
      dir="ltr"
      style={{ "--digits": String(firstLine + last.start + last.lines.length - 1).length }}
    >
      <code>
        {blocks.map((block, i) => (
          <Lines
            key={i}
            {...{ block, colour, marked }}
            first={firstLine + block.start}
            eager={i === 0 || blocks.length <= FEW_BLOCKS}
            colours={whole}
          />
        ))}
      </code>
    </pre>
  );
}

interface LinesProps extends Pick<Props, "marked"> {
  block: Block;
  /** The number of the block's first line. */
  first: number;
  eager: boolean;
  colour(block: Block): ComponentChild[][] | undefined;
  /** It changes when `colour` has something else to give. */
  colours: unknown;
}

function Lines({ block, first, eager, marked, colour, colours }: LinesProps) {
  const element = useRef<HTMLSpanElement>(null);
  const [near, setNear] = useState(false);
  const wanted = !!marked && marked.first >= first && marked.first < first + block.lines.length;
  const drawn = eager || near || wanted;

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
        <span class={isMarked ? "listing-line listing-marked" : "listing-line"} data-line={first + i}>
          {coloured?.[i] ?? inPieces(line)}
          {"\n"}
        </span>
      );
    });
  }, [block, first, drawn, colours, marked?.first, marked?.last]);

  return (
    <span
      ref={element}
      class={eager || wanted ? "listing-block" : "listing-block listing-far"}
      style={{ "--lines": block.lines.length }}
    >
      {content}
    </span>
  );
}
