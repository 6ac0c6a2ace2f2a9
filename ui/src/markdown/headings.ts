import { slug } from "github-slugger";
import { type Child, type Part, textOf } from "./tree";

export interface Heading {
  /** From 1, with none skipped. */
  level: number;
  text: string;
  anchor: string;
}

/** A text's headings so far. */
export class Headings {
  all: Heading[] = [];
  /** The depths of those that the next may be under. */
  #open: number[] = [];
  /** How often each anchor has been asked for again. */
  #repeats = new Map<string, number>();

  copy(): Headings {
    const copy = new Headings();
    copy.#open = [...this.#open];
    copy.#repeats = new Map(this.#repeats);
    return copy;
  }

  /**
   * Gives each heading among the parts GitHub's anchor. Its depth as written sets its size, and its element fits it under
   * the page's own heading.
   */
  visit(parts: Child[]): this {
    for (const child of parts) {
      if (typeof child === "string") continue;
      if (/^h\d$/.test(child.tag)) this.#add(child);
      else this.visit(child.children);
    }
    return this;
  }

  #add(heading: Part): void {
    const depth = Number(heading.tag[1]);
    while ((this.#open.at(-1) ?? 0) >= depth) this.#open.pop();
    const level = this.#open.push(depth);
    const text = textOf(heading).trim().replace(/\s+/g, " ");
    const anchor = this.#unique(slug(text));
    heading.tag = `h${Math.min(6, level + 1)}`;
    Object.assign(heading.attributes, { "data-depth": `${depth}`, "data-heading": anchor });
    this.all.push({ level, text, anchor });
  }

  #unique(wanted: string): string {
    let anchor = wanted;
    while (this.#repeats.has(anchor)) {
      const repeats = (this.#repeats.get(wanted) ?? 0) + 1;
      this.#repeats.set(wanted, repeats);
      anchor = `${wanted}-${repeats}`;
    }
    this.#repeats.set(anchor, 0);
    return anchor;
  }
}
