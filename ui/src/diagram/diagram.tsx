import "./diagram.css";
import { useCallback, useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Code } from "../code/code";
import type { DiagramNode } from "../components.gen";
import type { Span } from "../markdown/lines";
import { useSpot } from "../review/hooks";
import { Boundary } from "../surface/boundary";
import { named, useLoaded } from "../surface/loading";
import { ScopeContext, SurfaceContext } from "../surface/scope";
import { colorMode } from "../theme/theme";
import type { Spot } from "../wire";
import { Zoomable } from "../zoom/zoom";
import { groundOfDiagram } from "./ground";
import { fadeBackdrops, inertSvg } from "./svg";

/** A diagram in markdown, which may be in the chat. In a surface its problems are its own, and not the whole text's. */
export function FencedDiagram({ text, span }: { text: string; span: Span }) {
  const spot = { ...useSpot(), line: span.line, endLine: span.endLine };
  const node = useMemo(
    () => ({ type: "diagram", mermaid: text, key: spot.key }) as DiagramNode,
    [text, spot.key],
  );
  const diagram = <Diagram node={node} name={`the Mermaid fence at line ${span.line}`} spot={spot} />;
  return useContext(SurfaceContext) ? <Boundary node={node}>{diagram}</Boundary> : diagram;
}

interface Props {
  node: DiagramNode;
  name?: string;
  /** Where its pins are. */
  spot?: Spot;
}

export function Diagram({ node, name = named(node), spot = { key: node.key } }: Props) {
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
  const ground = useCallback((picture: HTMLElement) => groundOfDiagram(picture), [drawing, node.title]);

  return (
    <figure class="figure panel diagram" aria-busy={!drawing && !error}>
      {node.title && (
        <figcaption class="card-title" dir="auto">
          {node.title}
        </figcaption>
      )}
      {drawing && (
        <Zoomable
          name={node.title ?? "diagram"}
          width={drawing.width}
          height={drawing.height}
          pins={{ spot, ground }}
        >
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
