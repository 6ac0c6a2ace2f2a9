import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { usePaced } from "../pace";
import { NotCompared, useEarlier } from "../review/earlier";
import { goTo } from "./anchors";
import { draw, orPlain } from "./draw";
import type { Heading } from "./headings";
import { OriginContext } from "./origin";
import { entriesOf, Outline } from "./outline";
import { useKeptPlace } from "./place";
import { read } from "./read";

/** A shorter text has no place to lose. */
const LONG = 1000;

interface Props {
  source: string;
  /** Whether a long text has one. */
  outline?: boolean;
  /** The key of the component that it is. */
  component?: string;
  /** The key of the component whose text it is, if that draws more than the text. */
  of?: string;
}

export function Markdown({ source, outline, component, of = component }: Props) {
  const origin = useContext(OriginContext);
  const firstLine = origin?.firstLine ?? 1;
  const breaks = !origin || !!origin.typed;
  const text = useRef<HTMLDivElement>(null);
  const { earlier, problem, busy } = useEarlier(of, source);
  const drawn = usePaced(source.length, format, [source, firstLine, breaks, earlier]);
  useKeptPlace(() => (source.length > LONG ? text.current : null), [drawn]);

  function format() {
    let entries: Heading[] = [];
    let compared = false;
    const nodes = orPlain(source, () => {
      const { parts, headings } = read(source, { breaks, firstLine });
      if (outline) entries = entriesOf(headings.all, source);
      if (!earlier) return parts.map(draw);
      const old = read(earlier.text, { breaks, firstLine: earlier.firstLine }).parts;
      compared = true;
      return earlier.compare(old, parts).map(draw);
    });
    return { nodes, entries, compared };
  }

  useLayoutEffect(() => {
    if (drawn && origin?.fragment && text.current) goTo(text.current, origin.fragment);
  }, [origin?.fragment, !drawn]);

  const body = (
    <div
      ref={text}
      class="markdown"
      dir="auto"
      data-key={component}
      data-compared={earlier || busy ? !!drawn?.compared : undefined}
    >
      <NotCompared problem={problem} />
      {drawn?.nodes}
    </div>
  );
  if (!drawn?.entries.length) return body;
  return (
    <div class="outlined">
      <Outline entries={drawn.entries} text={text} />
      {body}
    </div>
  );
}
