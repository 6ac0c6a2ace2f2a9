import "./diagram.css";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Code } from "../code/code";
import type { DiagramNode } from "../components.gen";
import { named, useLoaded } from "../surface/loading";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { Zoomable } from "../zoom/zoom";
import { inertSvg } from "./svg";

export function Diagram({ node }: { node: DiagramNode }) {
  const scope = useScope();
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
    for (const text of problems) scope.problem(`${named(node)}: ${text}`);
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
    (element.shadowRoot ?? element.attachShadow({ mode: "open" })).replaceChildren(inertSvg(markup, name));
  }, [markup, name]);
  return <div ref={host} class="diagram-drawing" />;
}
