// Preact keeps an element only while its parent stays the same. A node that the user has work in must also
// survive being wrapped in a card or moved to another column, so it is drawn once into an element of its
// own, and the tree holds only a berth that this element is moved into.

import { createContext, createPortal, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Component } from "../components.gen";

interface Hosts {
  byKey: Map<string, HTMLElement>;
  /** Where an element waits between two berths, since leaving the document would reset it. */
  harbour: { current: HTMLElement | null };
}

const HostsContext = createContext<Hosts | null>(null);

interface Props {
  /** The nodes that have a {@link Berth} among the children. */
  nodes: readonly Component[];
  draw(node: Component): VNode;
  children: VNode;
}

export function Dock({ nodes, draw, children }: Props) {
  const harbour = useRef<HTMLDivElement>(null);
  const [hosts] = useState<Hosts>({ byKey: new Map(), harbour });
  hosts.byKey = new Map(nodes.map(({ key }) => [key, hosts.byKey.get(key) ?? document.createElement("div")]));

  return (
    <HostsContext.Provider value={hosts}>
      <div ref={harbour} />
      {children}
      {nodes.map((node) => (
        <Docked key={node.key} host={hosts.byKey.get(node.key) as HTMLElement} content={draw(node)} />
      ))}
    </HostsContext.Provider>
  );
}

function Docked({ host, content }: { host: HTMLElement; content: VNode }) {
  useLayoutEffect(() => () => host.remove(), [host]);
  return createPortal(content, host);
}

/** The place in the tree of one of the surrounding {@link Dock}'s nodes. */
export function Berth({ node }: { node: Component }) {
  const hosts = useContext(HostsContext);
  const berth = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const host = hosts?.byKey.get(node.key);
    if (!host) return;
    move(host, berth.current);
    return () => move(host, hosts?.harbour.current);
  }, [hosts, node.key]);
  return <div ref={berth} class="berth" data-key={node.key} />;
}

function move(host: HTMLElement, parent?: HTMLElement | null): void {
  if (!parent?.isConnected) return;
  if (host.isConnected && typeof parent.moveBefore === "function") {
    parent.moveBefore(host, null);
    return;
  }
  // Without moveBefore a frame reloads, but the focus can be put back.
  const focused = document.activeElement;
  parent.append(host);
  if (focused instanceof HTMLElement && host.contains(focused)) focused.focus({ preventScroll: true });
}
