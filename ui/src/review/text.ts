// Between the text that the page draws and the selections that the server takes.

import type { SelectedText } from "../wire";

/** What is drawn among a component's text, and is no part of it. */
const FOREIGN =
  "[data-review-ui], .document-header, .outline, .markdown-alert-title, .katex-mathml, .visually-hidden, .copy, style, textarea, select";
const BLOCK = "p, div, li, td, th, dt, dd, pre, summary, h1, h2, h3, h4, h5, h6, button, label";

/** The text nodes in some elements, which must not hold one another. */
export function textNodesIn(elements: readonly Element[], skip = FOREIGN): Text[] {
  const nodes: Text[] = [];
  const visit = (node: Node) => {
    if (node instanceof Text) nodes.push(node);
    else if (node instanceof Element && !node.matches(skip)) node.childNodes.forEach(visit);
  };
  for (const element of elements) element.childNodes.forEach(visit);
  return nodes;
}

/** The text nodes of a component, without those of the components in it. Where it shows changes, they are one side's. */
export function ownText(component: Element, earlier = false): Text[] {
  return textNodesIn([component], `${FOREIGN}, [data-key], [data-change=${earlier ? "added" : "removed"}]`);
}

/** The offsets of the part of a text node that a range covers. They are equal if it covers none. */
export function covered(range: Range, node: Text): [from: number, to: number] {
  const offset = (container: Node, at: number, outside: number) => (container === node ? at : outside);
  if (!range.intersectsNode(node))
    return range.comparePoint(node, 0) < 0 ? [node.length, node.length] : [0, 0];
  return [
    offset(range.startContainer, range.startOffset, 0),
    offset(range.endContainer, range.endOffset, node.length),
  ];
}

/** Splits the text of some elements at the ends of a range. */
export function selectedText(range: Range, elements: readonly Element[]): Required<SelectedText> {
  return split(range, textNodesIn(elements));
}

export function split(range: Range, nodes: readonly Text[]): Required<SelectedText> {
  let whole = "";
  let [start, end] = [-1, -1];
  let block: Element | null | undefined;
  for (const node of nodes) {
    const own = node.parentElement?.closest(BLOCK);
    const broken = own !== block || node.previousSibling?.nodeName === "BR";
    if (broken && whole && !whole.endsWith("\n")) whole += "\n";
    block = own;
    const [from, to] = covered(range, node);
    if (from < to) [start, end] = [start < 0 ? whole.length + from : start, whole.length + to];
    whole += node.data;
  }
  if (start < 0) return { before: whole, text: "", after: "" };
  const text = whole.slice(start, end).trim();
  start = whole.indexOf(text, start);
  return { before: whole.slice(0, start), text, after: whole.slice(start + text.length) };
}

const squeezed = (text = "") => text.replace(/\s+/g, "");

/**
 * Returns where a selection is in a text, both without their white space. Of several copies it is the one with
 * the most of the same text around it.
 */
export function locate(whole: string, selection: SelectedText): [start: number, end: number] | undefined {
  const [before, text, after] = [selection.before, selection.text, selection.after].map(squeezed) as [
    string,
    string,
    string,
  ];
  let best: { at: number; fit: number } | undefined;
  for (let at = text ? whole.indexOf(text) : -1; at >= 0; at = whole.indexOf(text, at + 1)) {
    let [left, right] = [0, 0];
    while (left < before.length && whole[at - left - 1] === before.at(-left - 1)) left++;
    while (right < after.length && whole[at + text.length + right] === after[right]) right++;
    if (!best || left + right > best.fit) best = { at, fit: left + right };
  }
  return best && [best.at, best.at + text.length];
}

/** The range of a selection among some text nodes. */
export function rangeIn(nodes: readonly Text[], selection: SelectedText): Range | undefined {
  const texts = nodes.map(({ data }) => squeezed(data));
  const found = locate(texts.join(""), selection);
  if (!found) return undefined;
  const point = (index: number, past: number): [Text, number] => {
    let i = 0;
    for (; index >= (texts[i] as string).length; i++) index -= (texts[i] as string).length;
    const node = nodes[i] as Text;
    let offset = -1;
    while (index >= 0) if (/\S/.test(node.data.charAt(++offset))) index--;
    return [node, offset + past];
  };
  const range = new Range();
  range.setStart(...point(found[0], 0));
  range.setEnd(...point(found[1] - 1, 1));
  return range;
}
