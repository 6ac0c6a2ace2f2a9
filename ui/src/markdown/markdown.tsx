import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { usePaced } from "../pace";
import { goTo } from "./anchors";
import { draw, orPlain } from "./draw";
import type { Heading } from "./headings";
import { OriginContext } from "./origin";
import { entriesOf, Outline } from "./outline";
import { read } from "./read";

interface Props {
  source: string;
  /** Whether a long text has one. */
  outline?: boolean;
  /** The key of the component that it is. */
  component?: string;
}

export function Markdown({ source, outline, component }: Props) {
  const origin = useContext(OriginContext);
  const firstLine = origin?.firstLine ?? 1;
  const breaks = !origin || !!origin.typed;
  const text = useRef<HTMLDivElement>(null);
  const drawn = usePaced(source.length, format, [source, firstLine, breaks]);

  function format() {
    let entries: Heading[] = [];
    const nodes = orPlain(source, () => {
      const { parts, headings } = read(source, { breaks, firstLine });
      if (outline) entries = entriesOf(headings.all, source);
      return parts.map(draw);
    });
    return { nodes, entries };
  }

  useLayoutEffect(() => {
    if (drawn && origin?.fragment && text.current) goTo(text.current, origin.fragment);
  }, [origin?.fragment, !drawn]);

  const body = (
    <div ref={text} class="markdown" dir="auto" data-key={component}>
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
