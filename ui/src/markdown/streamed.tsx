import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { usePaced } from "../pace";
import { draw, orPlain } from "./draw";
import { Stream } from "./read";
import type { Child, Part } from "./tree";

/** Markdown that grows at its end while it is `live`. Only the last blocks are drawn again, so a long reply stays cheap. */
export function StreamedMarkdown({ source, live = false }: { source: string; live?: boolean }) {
  const [{ stream, nodes }] = useState(() => ({
    stream: new Stream(),
    nodes: new WeakMap<Part, ComponentChildren>(),
  }));
  const drawOnce = (child: Child) => {
    if (typeof child === "string") return child;
    if (!nodes.has(child)) nodes.set(child, draw(child));
    return nodes.get(child);
  };
  const format = () => orPlain(source, () => stream.read(source, live).map(drawOnce));
  return (
    <div class="markdown" dir="auto">
      {usePaced(source.length - stream.settledLength, format, [source, live])}
    </div>
  );
}
