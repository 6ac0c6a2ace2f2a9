import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { lazy } from "../lazy";
import { OriginContext } from "./origin";

const Markdown = lazy(async () => (await import("./markdown")).Markdown);

/** Whatever could begin a block, a span, an entity or a bare link. */
const MARKUP = /^(?:[\s#>+-]|\d+[.)]|$)|[\n\r\\`*_~[<&@$]|:\/\/|www\./i;

/** A longer line is paced and limited as all other markdown is. */
const LONGEST_LINE = 500;

export function isPlain(source: string): boolean {
  return source.length <= LONGEST_LINE && !MARKUP.test(source);
}

/** Markdown in a surface. Most of it is one plain line, which needs no lexer. `component` is the key of the one that it is. */
export function markdown(source: string, component?: string): VNode {
  return isPlain(source) ? (
    <Line text={source} component={component} />
  ) : (
    <Markdown source={source} component={component} outline />
  );
}

function Line({ text, component }: { text: string; component?: string }) {
  const line = useContext(OriginContext)?.firstLine ?? 1;
  return (
    <p class="markdown" dir="auto" data-key={component} data-line={line} data-end-line={line}>
      {text}
    </p>
  );
}
