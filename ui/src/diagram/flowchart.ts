// A flowchart's line is split into labels, which are quoted if they need it, and the syntax between them.

import { quote } from "./label";

/** Statements that have no labels. */
const PLAIN = /^\s*(?:classDef|class|style|linkStyle|click|direction|accTitle|accDescr)\s/;
const NEEDS_QUOTES = /[()[\]{}|"“]|^\s*[/\\]|^\s*$/;
const CLOSERS: Record<string, string> = { "[": "]", "(": ")", "{": "}", ">": "]" };
/** The brackets that make another shape when they stand just inside each of these. */
const INNER: Record<string, string[]> = {
  "[": ["[]", "()", "//", "\\\\", "/\\", "\\/"],
  "(": ["()", "[]", "--"],
  "{": ["{}"],
};

/**
 * What ends a run of syntax: a comment; what is kept as it is (a string, a shape's data, or the words in `-- words -->`);
 * a label between bars; or the bracket after a node's id.
 */
const NEXT =
  /(?<comment>\s+(?:%%|\/\/).*)|(?<kept>"[^"]*"|@\{[^}]*\}|(?<![-=.<])(?:--|==|-\.)\s[^[\]]*?\s(?=--|==|\.-))|\|(?<bars>"[^"]*"|[^|]*)\|(?:>(?=\s*\w))?|(?<=[\p{L}\p{N}_])(?: *(?<open>[[({])|(?<flag>>))/u;

/** Returns what mends each line of this flowchart. */
export function repairFlowchart(text: string): (line: string) => string {
  // `end` cannot be a node's id. Under another, it still shows that word unless it has a label.
  const end = /[\n>|&;-] *\t*end *[[({]/.test(text) ? "end_" : 'end_["end"]';
  const syntax = (run: string) =>
    run
      .replace(/(?<![-=.])->|[→⟶]|[–—]+>/g, "-->")
      .replace(/(?<=:::)end\b/g, "end_")
      .replace(/(?<![\w-])end(?![\w-])|(?<=--)end\b/g, end);

  return (line) => {
    if (/^\s*end\s*;?\s*(%%.*)?$/.test(line)) return line.replace(/\s*%%.*/, "");
    if (PLAIN.test(line))
      return /^\s*(class|style|click)/.test(line) ? line.replace(/(?<=^[^":]*[\s,])end\b/g, "end_") : line;
    const [, keyword, title] = /^(\s*subgraph\s+)(.*?)\s*$/.exec(line) ?? [];
    if (keyword && title !== undefined) return keyword + subgraph(title);
    // As a state diagram has it: `A --> B: words`.
    const [, link, target, words] = /^(\s*\w+\s*-+>)(\s*\w+)\s*:\s+([^|]+)$/.exec(line) ?? [];
    return statement(words && !/--|==/.test(words) ? `${link}|${words.trim()}|${target}` : line, syntax);
  };
}

function subgraph(title: string): string {
  const [, id, label] = /^([^\s[("]+)\s*\[(.*)\]$/.exec(title) ?? [];
  return label === undefined ? mended(title) : `${id}[${mended(label)}]`;
}

function statement(line: string, syntax: (run: string) => string): string {
  let [done, rest] = ["", line];
  for (let found = NEXT.exec(rest); found; found = NEXT.exec(rest)) {
    const { kept, bars, open = found.groups?.flag } = found.groups ?? {};
    done += syntax(rest.slice(0, found.index));
    rest = rest.slice(found.index + found[0].length);
    if (kept) done += kept;
    else if (bars !== undefined) done += `|${mended(bars)}|`;
    else if (open) {
      const length = labelLength(rest, open, true) ?? labelLength(rest, open, false);
      if (length === undefined) return done + found[0] + rest;
      done += open + shaped(rest.slice(0, length), open) + CLOSERS[open];
      rest = rest.slice(length + 1);
    }
  }
  return done + syntax(rest);
}

/** How far it is to the bracket that closes `open`. */
function labelLength(text: string, open: string, skipStrings: boolean): number | undefined {
  const opener = open === ">" ? "[" : open;
  let [depth, inString] = [1, false];
  for (let i = 0; i < text.length; i++) {
    if (text[i] === '"' && skipStrings) inString = !inString;
    else if (inString) continue;
    else if (text[i] === opener) depth++;
    else if (text[i] === CLOSERS[open] && --depth === 0) return i;
  }
}

/** Mends what is inside a node's outer brackets. */
function shaped(inside: string, open: string): string {
  const [first = "", last = ""] = [inside[0], inside.at(-1)];
  const isShape = inside.length > 1 && INNER[open]?.includes(first + last);
  // In `[(a) or (b)]` the inner brackets are not a pair.
  if (!isShape || (CLOSERS[first] && labelLength(inside.slice(1), first, true) !== inside.length - 2))
    return mended(inside);
  const label = inside.slice(1, -1);
  return (
    first + (open + first === "((" && /^\([^()]*\)$/.test(label) ? shaped(label, "(") : mended(label)) + last
  );
}

function mended(label: string): string {
  return NEEDS_QUOTES.test(label) ? quote(label) : label;
}
