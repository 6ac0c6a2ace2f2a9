import "./diagram.css";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Code } from "../code/code";
import type { DiagramNode } from "../components.gen";
import { Boundary } from "../surface/boundary";
import { named, useLoaded } from "../surface/loading";
import { ScopeContext, SurfaceContext } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { Zoomable } from "../zoom/zoom";
import { fadeBackdrops, inertSvg } from "./svg";

/** A diagram in markdown, which may be in the chat. In a surface its problems are its own, and not the whole text's. */
export function FencedDiagram({ text, line }: { text: string; line: number }) {
  const node = useMemo(() => ({ type: "diagram", mermaid: text }) as DiagramNode, [text]);
  const diagram = <Diagram node={node} name={`the Mermaid fence at line ${line}`} />;
  return useContext(SurfaceContext) ? <Boundary node={node}>{diagram}</Boundary> : diagram;
}

export function Diagram({ node, name = named(node) }: { node: DiagramNode; name?: string }) {
  const scope = useContext(ScopeContext);
  const mode = colorMode.value;
  const laidOut = useMemo(
    async () => (await import("./mermaid.lib")).draw(node.mermaid, mode),
    [node.mermaid, mode],
  );
  const outcome = useLoaded(() => laidOut, [laidOut, node]);
  const { value: drawing, error } = outcome;
  // A draw that repeats a mistake hears of it again.
  useLayoutEffect(() => {
    const problems = error ? [error.message] : (drawing?.warnings ?? []);
    for (const text of problems) scope?.problem(`${name}: ${text}`);
  }, [outcome]);

  return (
    <figure class="figure panel diagram" aria-busy={!drawing && !error}>
      {node.title && (
        <figcaption class="card-title" dir="auto">
          {node.title}
        </figcaption>
      )}
      {drawing && (
        <Zoomable name={node.title ?? "diagram"} width={drawing.width} height={drawing.height}>
          <Svg markup={drawing.svg} name={node.title ?? "Diagram"} />
        </Zoomable>
      )}
      {error && (
        <>
          <p class="failure">This diagram could not be drawn. {error.message.split("\n")[0]}</p>
          <Code text={node.mermaid} />
        </>
      )}
    </figure>
  );
}

/** A shadow tree keeps the diagram's ids and classes, which the agent chooses, apart from the page's. */
function Svg({ markup, name }: { markup: string; name: string }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = host.current as HTMLElement;
    const svg = inertSvg(markup, name);
    fadeBackdrops(svg, colorMode.peek());
    (element.shadowRoot ?? element.attachShadow({ mode: "open" })).replaceChildren(svg);
  }, [markup, name]);
  return <div ref={host} class="diagram-drawing" />;
}
