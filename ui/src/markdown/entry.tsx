import { lazy } from "../lazy";
import { useScope } from "../surface/scope";

const load = async () => (await import("./markdown")).Markdown;
const Loaded = lazy(load);

/** Whatever could begin a block, a span, an entity or a bare link. */
const MARKUP = /^(?:[\s#>+-]|\d+[.)]|$)|[\n\r\\`*_~[<&@]|:\/\/|www\./i;

/** Markdown in a surface. Most of it is one plain line, which needs no lexer. */
export function Markdown({ source }: { source: string }) {
  if (MARKUP.test(source)) return <Lexed source={source} />;
  return (
    <div class="markdown" dir="auto">
      <p>{source}</p>
    </div>
  );
}

/** The lexer loads on demand, and the surface counts as painted once it has. */
function Lexed({ source }: { source: string }) {
  const scope = useScope();
  scope.keep("markdown lexer", () => scope.holdPaint(load()));
  return <Loaded source={source} />;
}
