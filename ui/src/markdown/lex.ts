// marked's lexer, which gives up on what would hold up the page.

import { Lexer, type MarkedToken, type Token, type TokensList } from "marked";

const LONGEST = 200_000;
const DEEPEST = 32;
/** Blocks, spans and line breaks. A rule counts as ten, since thousands of them are that much slower to draw. */
const MOST_PARTS = 50_000;
const TOO_MANY = "it has too many parts to format";
/** A paragraph takes time in the square of its marks. */
const MOST_MARKS = 4000;

const MARK = /[*_~`[<\\]/g;
/** An embedded bitmap is long, but costs little. */
const BITMAP = /\(data:image\/\w+;base64,[a-z\d+/=]+\)/gi;

/** Its message completes "Shown as plain text, since". */
export class TooMuch extends Error {}

export function checkLength(source: string): void {
  if (source.length > LONGEST && source.replace(BITMAP, "").length > LONGEST) {
    throw new TooMuch("it is too long to format");
  }
}

/** Throws {@link TooMuch}. */
export function lex(source: string): TokensList {
  const tokens = new BoundedLexer({ gfm: true, breaks: true }).lex(source);
  if (partsIn(tokens) > MOST_PARTS) throw new TooMuch(TOO_MANY);
  return tokens;
}

function partsIn(tokens: Token[]): number {
  let parts = 0;
  for (const token of tokens as MarkedToken[]) {
    parts += token.type === "hr" ? 10 : 1;
    if (token.type === "list") parts += partsIn(token.items);
    else if (token.type === "table") parts += partsIn(token.rows.flat().flatMap((cell) => cell.tokens));
    else if ("tokens" in token) parts += partsIn(token.tokens ?? []);
  }
  return parts;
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
