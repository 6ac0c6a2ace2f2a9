import type { VNode } from "preact";
import type { CardNode, ColumnsNode, StackNode } from "../components.gen";

export function Card({ node, children }: { node: CardNode; children: VNode[] }) {
  return (
    <div class="card panel" data-key={node.key}>
      {node.title ? (
        <h2 class="card-title" dir="auto">
          {node.title}
        </h2>
      ) : null}
      {children}
    </div>
  );
}

export function Stack({ node, children }: { node: StackNode; children: VNode[] }) {
  return <div class={`stack stack-${node.direction}`}>{children}</div>;
}

export function Columns({ node, children }: { node: ColumnsNode; children: VNode[] }) {
  const widths = node.children.map((_, i) => node.widths?.[i] ?? 1);
  // Fractions that add up to less than one would leave part of the row empty.
  const total = widths.reduce((sum, width) => sum + width, 0);
  const tracks = widths.map((width) => `minmax(0, ${(100 * width) / total}fr)`).join(" ");
  return (
    <div class="columns">
      <div class="columns-grid" style={{ "--tracks": tracks }}>
        {children}
      </div>
    </div>
  );
}
