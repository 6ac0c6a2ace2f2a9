// The elements that markdown becomes. Its own blocks and spans nest strictly, and its HTML tags may not: one that opens
// in a block can close many blocks later, or never.

import { BLOCKS, EMPTY, ENDS, FRAMES, type Tag } from "./html";
import { MOST_PARTS, TOO_MANY, TooMuch } from "./limits";
import type { Span } from "./lines";

export interface Part {
  /** An element's name, or one of the kinds that draw.tsx knows. */
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Child[];
  span?: Span;
  /** In a comparison: its lines in the earlier text, and what became of it. */
  was?: Span;
  change?: "added" | "removed" | "edited";
}

export type Child = Part | string;

export function part(
  tag: string,
  attributes: Part["attributes"] = {},
  children: Child[] = [],
  span?: Span,
): Part {
  return { tag, attributes, children, span };
}

export function textOf(child: Child): string {
  return typeof child === "string" ? child : child.children.map(textOf).join("");
}

/** A tag that would nest deeper stays text. */
const DEEPEST = 100;
const COSTS: Record<string, number | undefined> = { hr: 10, math: 20, mermaid: 500 };

interface Place {
  parent: Part;
  index: number;
}

interface Open {
  part: Part;
  /** What opened it, if HTML did. */
  tag?: Tag;
  /** It began in a line of text, and so cannot outlast it. */
  inline?: boolean;
  /** Its end tag has come, inside a block that is still being read. */
  ended?: boolean;
}

export class Tree {
  readonly root = part("");
  readonly #open: Open[] = [{ part: this.root }];
  /** How much it has to draw, with what came before it. */
  cost: number;

  constructor(cost: number) {
    this.cost = cost;
  }

  get #top(): Open {
    return this.#open.at(-1) as Open;
  }

  /** Whether an HTML element is waiting for its end. */
  get isOpen(): boolean {
    return this.#open.length > 1;
  }

  /** The name of the element that the next child goes in. */
  get parent(): string {
    return this.#top.part.tag;
  }

  /** Where the next child goes. */
  get place(): Place {
    return { parent: this.#top.part, index: this.#top.part.children.length };
  }

  /** Makes a paragraph of the text and pictures that a block of HTML has left loose since `from`. */
  gather({ parent, index }: Place, span: Span): void {
    if (
      parent !== this.#top.part ||
      (this.#top.tag && !/^(div|details|center|section|blockquote)$/.test(parent.tag))
    )
      return;
    const added = parent.children.slice(index);
    const isBlock = (child: Child) => typeof child !== "string" && BLOCKS.has(child.tag);
    if (added.some(isBlock) || added.every((child) => typeof child === "string" && !child.trim())) return;
    parent.children.splice(index, added.length, part("p", {}, added, span));
  }

  closeAll(): void {
    this.#cutTo(1);
  }

  add(child: Child): void {
    const isText = typeof child === "string";
    if (isText && FRAMES.has(this.parent) && !child.trim()) return;
    this.cost += isText ? 1 : (COSTS[child.tag] ?? 1);
    if (this.cost > MOST_PARTS) throw new TooMuch(TOO_MANY);
    if (!isText && BLOCKS.has(child.tag) && this.#top.tag?.name === "p") this.#pop();
    this.#top.part.children.push(child);
    if (!isText && child.span) this.reach(child.span.endLine);
  }

  /** Says that the open HTML elements go on to this line at least. */
  reach(line: number): void {
    for (let i = this.#open.length - 1; this.#open[i]?.tag; i--) {
      const { span } = (this.#open[i] as Open).part;
      if (span) span.endLine = Math.max(span.endLine, line);
    }
  }

  /** Adds one of markdown's own elements, and all that `fill` adds inside it. */
  within(element: Part, fill: () => void): void {
    this.add(element);
    const depth = this.#open.push({ part: element });
    fill();
    while (this.#open.length > depth) this.#abandon();
    this.#open.pop();
    for (let i = depth - 2; this.#open[i]?.tag; i--) if (this.#open[i]?.ended) this.#cutTo(i);
  }

  /** Opens or closes an HTML element. Only a tag in a block of HTML has a span. */
  tag(tag: Tag, span?: Span): void {
    if (tag.closes) this.#close(tag, span);
    else if (this.#open.length > DEEPEST || (tag.bare && /^(img|source)$/.test(tag.name))) this.add(tag.raw);
    else this.#begin(tag, span);
  }

  #begin(tag: Tag, span?: Span): void {
    const { name, attributes } = tag;
    if (BLOCKS.has(name) && this.#top.tag?.name === "p") this.#pop();
    while (this.#top.tag && ENDS[name]?.has(this.parent)) this.#pop();
    const element = part(name, attributes, [], BLOCKS.has(name) ? span : undefined);
    this.add(element);
    if (!EMPTY.has(name) && !tag.raw.endsWith("/>")) this.#open.push({ part: element, tag, inline: !span });
  }

  #close(tag: Tag, span?: Span): void {
    const at = this.#open.findLastIndex((open) => open.tag?.name === tag.name && !open.ended);
    if (span) this.reach(span.endLine);
    if (at < 0) {
      if (tag.name === "br") this.add(part("br"));
      else if (!span) this.add(tag.raw);
    } else if (this.#open.slice(at).every((open) => open.tag)) this.#cutTo(at);
    else (this.#open[at] as Open).ended = true;
  }

  #cutTo(depth: number): void {
    this.#open.length = depth;
  }

  #pop(): Open {
    return this.#open.pop() as Open;
  }

  /** In prose, a tag that is never closed is no tag: `List<B>`, or "wrap it in a <div>". */
  #abandon(): void {
    const { part: element, tag, inline } = this.#pop();
    if (!inline || !tag?.bare) return;
    const { children } = this.#top.part;
    children[children.length - 1] = tag.raw;
    for (const child of element.children) children.push(child);
  }
}
