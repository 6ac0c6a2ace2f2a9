import { Builder } from "./build";
import { Headings } from "./headings";
import { lex, type Reading } from "./lex";
import { checkLength } from "./limits";
import { countBreaks } from "./lines";
import type { Child } from "./tree";

function normal(source: string): string {
  checkLength(source);
  return source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** Returns the elements of a whole text. Throws `TooMuch`. */
export function read(text: string, reading: Reading): { parts: Child[]; headings: Headings } {
  const source = normal(text);
  const builder = new Builder({ source, firstLine: reading.firstLine, cost: 0, growing: false });
  builder.add(lex(source, reading).tokens);
  const parts = builder.finish();
  return { parts, headings: new Headings().visit(parts) };
}

const nothing = () => ({ source: "", firstLine: 1, cost: 0, parts: [] as Child[], headings: new Headings() });

/** Reads a text that grows at its end. Only its last blocks are read again, and the others stay the same objects. */
export class Stream {
  /** The start of the source that no addition can change the meaning of, and what it became. */
  #settled = nothing();

  get settledLength(): number {
    return this.#settled.source.length;
  }

  /** Throws `TooMuch`. */
  read(text: string, growing: boolean): Child[] {
    const whole = normal(text);
    if (!whole.startsWith(this.#settled.source)) this.#settled = nothing();
    const { source: start, firstLine, cost, parts, headings } = this.#settled;
    const source = whole.slice(start.length);
    const { tokens, defines } = lex(source, { breaks: true, firstLine });
    if (defines && start) {
      this.#settled = nothing();
      return this.read(text, growing);
    }

    // The last block may yet turn out to continue the one before it, as "2" does once it is "2. Next".
    const open = tokens.flatMap(({ type }, index) => (type === "space" ? [] : index)).at(-2) ?? 0;
    const done = tokens.slice(0, open);
    const through = done.map(({ raw }) => raw).join("");
    const builder = new Builder({ source, firstLine, cost, growing });
    const { tree } = builder;
    builder.add(done);
    const mayBeFrontMatter = !start && tokens[0]?.type === "hr" && !/\n(---|\.\.\.).*\n/.test(source);
    const settles =
      !defines && !mayBeFrontMatter && !tree.isOpen && through.endsWith("\n") && source.startsWith(through);
    if (settles) {
      const finished = tree.root.children.splice(0);
      this.#settled = {
        source: start + through,
        firstLine: firstLine + countBreaks(through),
        cost: tree.cost,
        parts: parts.concat(finished),
        headings: headings.visit(finished),
      };
    }
    builder.add(tokens.slice(open));
    const fresh = builder.finish();
    headings.copy().visit(fresh);
    return this.#settled.parts.concat(fresh);
  }
}
