// What GitHub's markdown has that marked's lacks: maths, footnotes, and one tilde that strikes nothing.

import type { MarkedExtension, MarkedToken, Token, TokenizerAndRendererExtension } from "marked";

/** The tokens that are ours. */
type Added =
  | { type: "math"; raw: string; text: string; display: boolean; block: boolean }
  | { type: "footnote"; raw: string; label: string; tokens: Token[] }
  | { type: "footnote_mark"; raw: string; label: string }
  | { type: "front_matter"; raw: string };

export type AnyToken = MarkedToken | Added;

/** It has no empty line, so that what comes later never changes the blocks before it. */
const MATH_BLOCK = /^ {0,3}\$\$((?:[^$\\\n]|\\.|\$(?!\$)|\\?\n(?![ \t]*\n))+)\$\$[ \t]*(?:\n|$)/;
/** `$$…$$`, GitHub's $`…`$, or `$…$` with no space inside its dollars and no word, number or variable after them. */
const MATH_SPAN =
  /\$\$((?:[^$\\`]|\\.)+)\$\$(?!\$)|\$`([^`]+)`\$|\$(?!\s)((?:[^$\\`]|\\.)+)(?<!\s)\$(?![\w${(])/s;
const MATH_HERE = new RegExp(`^(?:${MATH_SPAN.source})`, "s");
const MATH_ANYWHERE = new RegExp(MATH_SPAN, "gs");
/** Between the dollars of "$5 here, or 6$" or "**$5** (US$)". */
const AFTER_PRICE = /^\d[\d.,]*[kKmMbB]?(?:\*\*|[^\\]*?\s(?:[a-z]{2,},?\s|\(?[A-Z]{2}$))/;

const LABEL = String.raw`\[\^([^\s[\]]{1,100})\]`;
const FOOTNOTE_MARK = new RegExp(`^${LABEL}`);
export const FOOTNOTE_START = new RegExp(`^ {0,3}${LABEL}:[ \\t]*`);
/** The rest of the first line, the lines that run on from it, and those that are indented. */
const FOOTNOTE_BODY =
  /^.*(?:(?:\n[ \t]*(?=\n))*\n(?: {4}|\t)[ \t]*\S.*|\n(?! {0,3}(?:\[\^|[#><]|[-*+] |---|\d+\. |```|~~~))[ \t]*\S.*)*/;

/** A block of ours may begin in the middle of a paragraph, and is looked for only so far ahead. */
const LOOK_AHEAD = 1000;
const INTERRUPTION = new RegExp(String.raw`\n(?:[ \t]*\n| {0,3}(\$\$|${LABEL}:))`);

const mathBlock: TokenizerAndRendererExtension = {
  name: "math",
  level: "block",
  start(source) {
    const found = INTERRUPTION.exec(source.slice(0, LOOK_AHEAD));
    return found?.[1] ? found.index : undefined;
  },
  tokenizer(source) {
    const [raw, text] = MATH_BLOCK.exec(source) ?? [];
    return raw && text?.trim() ? { type: "math", raw, text, display: true, block: true } : undefined;
  },
};

const mathSpan: TokenizerAndRendererExtension = {
  name: "math",
  level: "inline",
  start: (source) => source.indexOf("$"),
  tokenizer(source, before) {
    const [raw, shown, quoted, bare] = MATH_HERE.exec(source) ?? [];
    const text = shown ?? quoted ?? bare;
    if (!raw || !text?.trim() || /[\w$]/.test(before.at(-1)?.raw.at(-1) ?? "")) return;
    if (bare && AFTER_PRICE.test(bare.slice(0, 200))) return;
    return { type: "math", raw, text, display: !!shown, block: false };
  },
};

/** A footnote is kept among the links' definitions, since it too reaches across blocks. No link's label has a "[". */
const footnoteKey = (label: string) => `[^${label.toLowerCase()}`;

const footnote: TokenizerAndRendererExtension = {
  name: "footnote",
  level: "block",
  tokenizer(source) {
    const [start, label] = FOOTNOTE_START.exec(source) ?? [];
    if (!start || !label) return;
    const body = FOOTNOTE_BODY.exec(source.slice(start.length))?.[0] ?? "";
    this.lexer.tokens.links[footnoteKey(label)] = { href: "" };
    const tokens = this.lexer.blockTokens(body.replace(/\n(?: {1,4}|\t)/g, "\n"), []);
    return { type: "footnote", raw: start + body, label: label.toLowerCase(), tokens };
  },
};

const footnoteMark: TokenizerAndRendererExtension = {
  name: "footnote_mark",
  level: "inline",
  tokenizer(source) {
    const [raw, label] = FOOTNOTE_MARK.exec(source) ?? [];
    if (!raw || !label || !this.lexer.tokens.links[footnoteKey(label)]) return;
    return { type: "footnote_mark", raw, label: label.toLowerCase() };
  },
};

export const github: MarkedExtension = {
  extensions: [mathBlock, mathSpan, footnote, footnoteMark],
  // False leaves it to marked.
  tokenizer: { del: (source) => (source.startsWith("~~") ? false : undefined) },
  hooks: {
    emStrongMask: (source) =>
      source.replace(MATH_ANYWHERE, (math) =>
        /^\$\d/.test(math) ? math : `[${"a".repeat(math.length - 2)}]`,
      ),
  },
};

const FRONT_MATTER =
  /^---[ \t]*\n((?:#.*\n)*[\w"'][^\n:]*:(?:[ \t].*)?\n(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const YAML_LINE = /^(?:$|[\s#\]}]|- |[\w"'$][^:]*:(?:\s|$))/;

/** The YAML at the start of a text. Other text between two rules is not front matter. */
export function frontMatter(source: string): AnyToken | undefined {
  const [raw, yaml] = FRONT_MATTER.exec(source) ?? [];
  if (raw && yaml?.split("\n").every((line) => YAML_LINE.test(line))) return { type: "front_matter", raw };
}
