import type { ComponentChildren, FunctionComponent, VNode } from "preact";
import { useErrorBoundary, useRef } from "preact/hooks";
import type { Component } from "../components.gen";
import { Form } from "../form/form";
import { Html } from "../html/html";
import { isPlain } from "../markdown/entry";
import { Table } from "../table/table";
import { Button } from "./button";
import { Card, Columns, Stack } from "./containers";
import { Berth, Dock } from "./dock";
import { Badge, Divider, List, Progress, Text } from "./leaves";
import { lazyView } from "./loading";
import { Metric } from "./metric";
import { Tab, Tabs } from "./panes";
import { useScope } from "./scope";

type View<Node> = FunctionComponent<{ node: Node; children: VNode[] }>;

/** What draws each type. A container is given its children ready drawn, one for each child node. */
const VIEWS: { [Node in Component as Node["type"]]: View<Node> } = {
  card: Card,
  stack: Stack,
  columns: Columns,
  tabs: Tabs,
  tab: Tab,
  text: Text,
  badge: Badge,
  metric: Metric,
  button: Button,
  table: Table,
  form: Form,
  list: List,
  progress: Progress,
  divider: Divider,
  html: Html,
  chart: lazyView(async () => (await import("../chart/chart")).Chart),
  image: lazyView(async () => (await import("../image/image")).Image),
  diff: lazyView(async () => (await import("./diff")).DiffView),
  diagram: lazyView(async () => (await import("../diagram/diagram")).Diagram),
};

/** The types that hold the user's work, and so keep their DOM wherever in the tree they move. */
const DOCKED: ReadonlySet<Component["type"]> = new Set([
  "form",
  "table",
  "html",
  "chart",
  "image",
  "diff",
  "diagram",
]);

export function Tree({ root }: { root: Component }) {
  return (
    <Dock nodes={docked(root)} draw={draw}>
      {place(root)}
    </Dock>
  );
}

function childrenOf(node: Component): Component[] {
  return "children" in node ? node.children : [];
}

function docked(node: Component): Component[] {
  return DOCKED.has(node.type) ? [node] : childrenOf(node).flatMap(docked);
}

function place(node: Component): VNode {
  return DOCKED.has(node.type) ? <Berth key={node.key} node={node} /> : draw(node);
}

function draw(node: Component): VNode {
  const View = (VIEWS[node.type] ?? Unknown) as View<Component>;
  const children = childrenOf(node).map(place);
  if (isStatic(node)) return Object.assign(View({ node, children }) as VNode, { key: node.key });
  return (
    <Boundary key={node.key} node={node}>
      <View node={node}>{children}</View>
    </Boundary>
  );
}

/**
 * Whether a node's view has no state and cannot fail. Most of a surface is like that, and calling the view is
 * cheaper than mounting it in a boundary.
 */
function isStatic(node: Component): boolean {
  if (node.type === "text") return node.variant === "body" ? isPlain(node.content) : node.variant !== "code";
  return node.type === "card" || node.type === "stack" || node.type === "badge" || node.type === "divider";
}

/** A tab that outlives an upgrade can be sent a type that is newer than its script. */
function Unknown(): never {
  throw new Error("this page does not know the type; reload it");
}

/** Confines a failure to one component, tells the agent, and tries again with the next draw. */
function Boundary({ node, children }: { node: Component; children: ComponentChildren }) {
  const scope = useScope();
  const failed = useRef<Component>(null);
  const [error] = useErrorBoundary((cause) => {
    failed.current = node;
    scope.problem(`The ${node.type} component${node.id ? ` "${node.id}"` : ""} could not be drawn: ${cause}`);
  });
  if (failed.current !== node) return <>{children}</>;
  return (
    <p class="failure">
      This {node.type} could not be drawn, and the agent has been told. <code>{String(error)}</code>
    </p>
  );
}
