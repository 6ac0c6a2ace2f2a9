import { lazy } from "../lazy";
import { useScope } from "../surface/scope";

const load = async () => (await import("./markdown")).Markdown;
const Loaded = lazy(load);

/** Markdown in a surface. The lexer loads on demand, and the surface counts as painted once it has. */
export function Markdown({ source }: { source: string }) {
  const scope = useScope();
  scope.keep("markdown lexer", () => scope.holdPaint(load()));
  return <Loaded source={source} />;
}
