import type { FunctionComponent, VNode } from "preact";
import type { Component } from "../components.gen";
import { lazy } from "../lazy";
import { Boundary } from "./boundary";
import { Button } from "./button";
import { Card, Columns, Stack } from "./containers";
import { Berth, Dock } from "./dock";
import { Badge, Divider, isSimpleText, List, Progress, Text } from "./leaves";
import { Metric } from "./metric";
import { Tab, Tabs } from "./panes";

type View<Node> = FunctionComponent<{ node: Node; children: VNode[] }>;

interface Kind<Node> {
  /** A container is given its children ready drawn, one for each child node. */
  view: View<Node>;
  /** It holds the user's work, and so keeps its DOM wherever in the tree it moves. */
  docked?: boolean;
  /**
   * Whether its view has no state and cannot fail. Most of a surface is like that, and calling the view is cheaper
   * than mounting it in a boundary.
   */
  isStatic?(node: Node): boolean;
}

const always = () => true;

/** All that the page knows about each type of component. */
const KINDS: { [Node in Component as Node["type"]]: Kind<Node> } = {
  card: { view: Card, isStatic: always },
  stack: { view: Stack, isStatic: always },
  columns: { view: Columns },
  tabs: { view: Tabs },
  tab: { view: Tab },
  text: { view: Text, isStatic: isSimpleText },
  badge: { view: Badge, isStatic: always },
  metric: { view: Metric },
  button: { view: Button },
  table: { view: lazy(async () => (await import("../table/table")).Table), docked: true },
  form: { view: lazy(async () => (await import("../form/form")).Form), docked: true },
  list: { view: List },
  progress: { view: Progress },
  divider: { view: Divider, isStatic: always },
  html: { view: lazy(async () => (await import("../html/html")).Html), docked: true },
  preview: { view: lazy(async () => (await import("../preview/preview")).Preview), docked: true },
  chart: { view: lazy(async () => (await import("../chart/chart")).Chart), docked: true },
  filters: { view: lazy(async () => (await import("../filters/filters")).Filters) },
  image: { view: lazy(async () => (await import("../image/image")).Image), docked: true },
  diff: { view: lazy(async () => (await import("./diff")).DiffView), docked: true },
  log: { view: lazy(async () => (await import("../log/log")).Log), docked: true },
  diagram: { view: lazy(async () => (await import("../diagram/diagram")).Diagram), docked: true },
};

function kindOf({ type }: Component): Kind<Component> {
  return (KINDS[type] ?? { view: Unknown }) as Kind<Component>;
}

export function Tree({ root }: { root: Component }) {
  return (
    <Dock nodes={docked(root)} draw={draw}>
      {place(root)}
    </Dock>
  );
}

function childrenOf(node: Component): Component[] {
  return "children" in node ? (node.children ?? []) : [];
}

function docked(node: Component): Component[] {
  return kindOf(node).docked ? [node] : childrenOf(node).flatMap(docked);
}

function place(node: Component): VNode {
  return kindOf(node).docked ? <Berth key={node.key} node={node} /> : draw(node);
}

/** What lies within a docked node moves with it, and needs no berth of its own. */
function draw(node: Component, inDock = kindOf(node).docked): VNode {
  const { view: View, isStatic } = kindOf(node);
  const children = childrenOf(node).map((child) => (inDock ? draw(child, true) : place(child)));
  if (isStatic?.(node)) return Object.assign(View({ node, children }) as VNode, { key: node.key });
  return (
    <Boundary key={node.key} node={node}>
      <View node={node}>{children}</View>
    </Boundary>
  );
}

/** A tab that outlives an upgrade can be sent a type that is newer than its script. */
function Unknown(): never {
  throw new Error("this page does not know the type; reload it");
}
