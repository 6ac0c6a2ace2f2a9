// marked's lexer, which gives up on what would hold up the page.

import { Lexer, Marked, type Token, type TokensList } from "marked";
import cjkFriendly from "marked-cjk-friendly";
import { MOST_PARTS, TOO_MANY, TooMuch } from "./limits";
import { type AnyToken, frontMatter, github } from "./syntax";

const DEEPEST = 32;
/** A paragraph takes time in the square of its marks. */
const MOST_MARKS = 4000;
const MARK = /[*_~`[<\\$]/g;

const { defaults } = new Marked(cjkFriendly(), github);

export interface Reading {
  /** Whether each line break is kept, as in a comment on GitHub, or lines run on, as in a file there. */
  breaks: boolean;
  /** The number of the text's first line. Only line 1 can begin front matter. */
  firstLine: number;
}

export interface Lexed {
  tokens: AnyToken[];
  /** Whether it defines a link or a footnote, which reaches across blocks in both directions. */
  defines: boolean;
}

/** Reads text whose lines end in "\n". Throws {@link TooMuch}. */
export function lex(source: string, { breaks, firstLine }: Reading): Lexed {
  const front = firstLine === 1 ? frontMatter(source) : undefined;
  const tokens = new BoundedLexer({ ...defaults, breaks }).lex(source.slice(front?.raw.length));
  return {
    tokens: (front ? [front, ...tokens] : tokens) as AnyToken[],
    defines: Object.keys(tokens.links).length > 0,
  };
}

class BoundedLexer extends Lexer {
  #depth = 0;
  #blocks = 0;
  #marksSquared = 0;

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean): TokensList {
    return this.#nested(() => super.blockTokens(source, tokens, clipped) as TokensList);
  }

  override inlineTokens(source: string, tokens?: Token[]): Token[] {
    return this.#nested(() => super.inlineTokens(source, tokens));
  }

  override inline(source: string, tokens?: Token[]): Token[] {
    // A table's short rows are filled up, so a short text can have millions of cells.
    if (++this.#blocks > MOST_PARTS) throw new TooMuch(TOO_MANY);
    this.#marksSquared += (source.match(MARK)?.length ?? 0) ** 2;
    if (this.#marksSquared > MOST_MARKS ** 2) throw new TooMuch("its paragraphs have too much markup");
    return super.inline(source, tokens);
  }

  #nested<T>(read: () => T): T {
    if (this.#depth++ > DEEPEST) throw new TooMuch("it is nested too deeply");
    const tokens = read();
    this.#depth--;
    return tokens;
  }
}
