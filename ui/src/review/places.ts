// From a selection to its spots, and from a spot back to what the page draws.

import type { Component } from "../components.gen";
import { same } from "../same";
import type { Spot } from "../wire";
import type { SurfaceReview } from "./state";
import { covered, ownText, rangeIn, split, textNodesIn } from "./text";

/** The server takes it as the last line that there is. */
const LAST_LINE = 1e9;

export function componentOf({ frame }: SurfaceReview, key: string): HTMLElement | undefined {
  return frame?.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`) ?? undefined;
}

/** The links that a text has been followed through, and the version of the file that it shows there. */
export function shownIn(review: SurfaceReview, key: string): Spot {
  const shown = review.shown.value.filter((one) => one.key === key);
  return shown.find(({ trail }) => trail?.length) ?? shown[0] ?? { key };
}

interface Lined {
  node: Text;
  /** The source lines of the block that it is in, or NaN. */
  line: number;
  endLine: number;
}

function lined(node: Text): Lined {
  const { line, endLine = line } = node.parentElement?.closest<HTMLElement>("[data-line]")?.dataset ?? {};
  return { node, line: Number(line), endLine: Number(endLine) };
}

/** As {@link lined}, with the lines of the earlier text in a comparison. */
function linedEarlier(node: Text): Lined {
  const { oldLine, oldEndLine = oldLine } =
    node.parentElement?.closest<HTMLElement>("[data-old-line]")?.dataset ?? {};
  return { node, line: Number(oldLine), endLine: Number(oldEndLine) };
}

/** Whether a selection that passes over a text node takes it in. */
function isSelectable({ parentElement: parent, data }: Text): boolean {
  if (!parent || !data.trim() || parent.closest("[inert]")) return false;
  return parent.checkVisibility?.() !== false && getComputedStyle(parent).userSelect !== "none";
}

export interface Selected {
  spots: Spot[];
  /** Set if a replacement can be suggested. */
  quote?: string;
}

/** One spot for each component that has text in a range. */
export function selectedIn(review: SurfaceReview, range: Range): Selected | undefined {
  const components = [...(review.frame?.querySelectorAll<HTMLElement>("[data-key]") ?? [])];
  const found = components.flatMap((component) => {
    if (!range.intersectsNode(component) || component.closest("[inert]")) return [];
    const key = component.dataset.key as string;
    const own = review.targetsOf(key).find(({ spotOf }) => spotOf);
    return (own?.spotOf ? own.spotOf(clipped(range, component)) : spotIn(review, component, range)) ?? [];
  });
  if (found.length === 0) return undefined;
  const quotes = found.map(({ quote }) => quote);
  return {
    spots: found.map(({ spot }) => spot),
    quote: quotes.every(Boolean) ? quotes.join("\n\n") : undefined,
  };
}

function find(node: Component | undefined, key: string): Component | undefined {
  if (!node || node.key === key) return node;
  for (const child of ("children" in node && node.children) || []) {
    const found = find(child, key);
    if (found) return found;
  }
  return undefined;
}

function clipped(range: Range, to: Element): Range {
  const part = range.cloneRange();
  if (!to.contains(range.startContainer)) part.setStart(to, 0);
  if (!to.contains(range.endContainer)) part.setEnd(to, to.childNodes.length);
  return part;
}

function spotIn(review: SurfaceReview, component: HTMLElement, range: Range) {
  const key = component.dataset.key as string;
  const all = ownText(component);
  const inside = all.filter((node) => {
    const [from, to] = covered(range, node);
    return node.data.slice(from, to).trim() && isSelectable(node);
  });
  if (inside.length === 0) return undefined;
  if (find(review.surface.value?.root, key)?.type !== "text") {
    const selection = split(range, all);
    return { spot: { key, selection }, quote: selection.text };
  }

  const blocks = inside.map(lined).filter(({ line }) => line > 0);
  const line = blocks.reduce((least, block) => Math.min(least, block.line), blocks[0]?.line ?? 1);
  const open = !(lined(inside.at(-1) as Text).line > 0);
  const endLine = open ? LAST_LINE : blocks.reduce((most, block) => Math.max(most, block.endLine), line);
  // Text that no block holds counts with the block before it.
  let within = blocks.length === 0;
  const around = all.filter((node) => {
    const block = lined(node);
    if (block.line > 0) within = block.line >= line && block.endLine <= endLine;
    return within;
  });
  const selection = split(range, around);
  return { spot: { ...shownIn(review, key), line, endLine, selection }, quote: selection.text };
}

/** Finds the text of spots. It reads each component once, so it must not outlast a change to the page. */
export class Finder {
  readonly #texts = new Map<string, Lined[]>();

  constructor(private readonly review: SurfaceReview) {}

  /** Undefined if the spot has no text, or that is not drawn now. */
  rangeOf(spot: Spot): Range | undefined {
    const { review } = this;
    const { key, selection, line = 0, endLine = line } = spot;
    const targets = review.targetsOf(key);
    const own = targets.find(({ elementsOf }) => elementsOf);
    if (own) return selection && rangeIn(textNodesIn(own.elementsOf?.(spot) ?? []), selection);
    if (spot.pin || spot.row || (spot.since ? spot.since !== review.since.peek() : !review.shows(spot)))
      return undefined;
    if (!same(spot.trail ?? [], shownIn(review, key).trail ?? [])) return undefined;

    const all = this.#textOf(key, !!spot.since);
    const numbered = line > 0 && (!!spot.since || all.some((text) => text.line > 0));
    const nodes = all
      .filter((text) => !numbered || (text.line <= endLine && text.endLine >= line))
      .map(({ node }) => node);
    const exact = selection && rangeIn(nodes, selection);
    const [first, last] = [nodes[0], nodes.at(-1)];
    if (exact || !numbered || !first || !last || targets.some(({ draws }) => draws?.(spot))) return exact;
    // The words are too many to have been kept, or are not drawn as they are written.
    const blocks = new Range();
    blocks.setStart(first, 0);
    blocks.setEnd(last, last.length);
    return blocks;
  }

  /** Where a spot is in the viewport: the last line of its text, or else its component. */
  rectOf(spot: Spot): DOMRect | undefined {
    for (const { rectOf } of this.review.targetsOf(spot.key)) {
      const rect = rectOf?.(spot);
      if (rect) return rect;
    }
    const range = this.rangeOf(spot);
    return range ? lastLineOf(range) : componentOf(this.review, spot.key)?.getBoundingClientRect();
  }

  #textOf(key: string, earlier: boolean): Lined[] {
    const id = `${earlier} ${key}`;
    const component = !this.#texts.has(id) && componentOf(this.review, key);
    if (component) this.#texts.set(id, ownText(component, earlier).map(earlier ? linedEarlier : lined));
    return this.#texts.get(id) ?? [];
  }
}

export function lastLineOf(range: Range): DOMRect | undefined {
  return [...range.getClientRects()].findLast(({ width }) => width > 1);
}

/** Whether a component draws a spot's thread and box itself. */
export function isInline(review: SurfaceReview, spot: Spot | undefined): boolean {
  return !!spot && review.targetsOf(spot.key).some(({ draws }) => draws?.(spot));
}

/** The user's selection, if it begins or ends in a surface, and not in one of its comments. */
export function selectionIn({ frame }: SurfaceReview): Range | undefined {
  const selection = getSelection();
  if (selection?.type !== "Range") return undefined;
  const { anchorNode: anchor, focusNode: focus } = selection;
  const start = anchor instanceof Element ? anchor : anchor?.parentElement;
  const inside = frame?.contains(anchor) || frame?.contains(focus);
  return inside && !start?.closest("[data-review-ui]") ? selection.getRangeAt(0) : undefined;
}

/** Opens a box for the selection, and returns whether there was one. */
export function commentOnSelection(review: SurfaceReview): boolean {
  const range = selectionIn(review);
  const selected = range && selectedIn(review, range);
  if (!selected) return false;
  review.comment(selected.spots, selected.quote);
  getSelection()?.removeAllRanges();
  return true;
}
