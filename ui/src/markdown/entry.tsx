import type { VNode } from "preact";
import { lazy } from "../lazy";
import { useScope } from "../surface/scope";

const load = async () => (await import("./markdown")).Markdown;
const Loaded = lazy(load);

/** Whatever could begin a block, a span, an entity or a bare link. */
const MARKUP = /^(?:[\s#>+-]|\d+[.)]|$)|[\n\r\\`*_~[<&@]|:\/\/|www\./i;

/** A longer line is paced and limited as all other markdown is. */
const LONGEST_LINE = 500;

export function isPlain(source: string): boolean {
  return source.length <= LONGEST_LINE && !MARKUP.test(source);
}

/** Markdown in a surface. Most of it is one plain line, which needs no lexer. */
export function markdown(source: string): VNode {
  if (!isPlain(source)) return <Lexed source={source} />;
  return (
    <p class="markdown" dir="auto">
      {source}
    </p>
  );
}

/** The lexer loads on demand, and the surface counts as painted once it has. */
function Lexed({ source }: { source: string }) {
  const scope = useScope();
  scope.keep("markdown lexer", () => scope.holdPaint(load()));
  return <Loaded source={source} />;
}
