import type { MarkedToken, Token } from "marked";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { usePaced } from "../pace";
import { lex } from "./lex";
import { drawToken, levelHeadings, orPlain } from "./markdown";

/** Markdown that grows at its end. Only the last blocks are read and drawn again, so a long reply stays cheap. */
export function StreamedMarkdown({ source }: { source: string }) {
  const [blocks] = useState(() => new Blocks());
  const draw = () => orPlain(source, () => blocks.draw(source.replace(/\r\n?/g, "\n")));
  return (
    <div class="markdown" dir="auto">
      {usePaced(source.length - blocks.settledLength, draw, [source])}
    </div>
  );
}

class Blocks {
  /** The start of the source that no addition can change the meaning of, and its tokens. */
  #settled = { source: "", tokens: [] as Token[] };
  readonly #nodes = new WeakMap<Token, ComponentChildren>();

  get settledLength(): number {
    return this.#settled.source.length;
  }

  draw(source: string): ComponentChildren {
    return levelHeadings(this.#lex(source)).map((token) => {
      if (!this.#nodes.has(token)) this.#nodes.set(token, drawToken(token as MarkedToken));
      return this.#nodes.get(token);
    });
  }

  #lex(source: string): Token[] {
    if (!source.startsWith(this.#settled.source)) this.#settled = { source: "", tokens: [] };
    const { source: start, tokens: settled } = this.#settled;
    const fresh = lex(source.slice(start.length));
    // A link's definition reaches across blocks, in both directions.
    if (Object.keys(fresh.links).length > 0) {
      this.#settled = { source: "", tokens: [] };
      return start ? lex(source) : fresh;
    }
    // The last block may yet turn out to continue the one before it, as "2" does once it is "2. Next".
    const open = fresh.flatMap(({ type }, index) => (type === "space" ? [] : index)).at(-2) ?? 0;
    const done = fresh.slice(0, open);
    const through = start + done.map(({ raw }) => raw).join("");
    if (source.startsWith(through)) this.#settled = { source: through, tokens: settled.concat(done) };
    return settled.concat(fresh);
  }
}
