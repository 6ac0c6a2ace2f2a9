// Markdown goes from marked's tokens straight to nodes and is never an HTML string, so markup in it stays text.

import "./markdown.css";
import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { Code } from "../code/code";
import { inPieces } from "../code/long";
import { usePaced } from "../pace";
import { checkLength, lex, TooMuch } from "./lex";
import { Link, Picture } from "./links";

export function Markdown({ source }: { source: string }) {
  return (
    <div class="markdown" dir="auto">
      {usePaced(source.length, () => orPlain(source, () => draw(levelHeadings(lex(source)))), [source])}
    </div>
  );
}

/** Returns what `format` does, or the source as it is written if formatting it would hold up the page. */
export function orPlain(source: string, format: () => ComponentChildren): ComponentChildren {
  try {
    checkLength(source);
    return format();
  } catch (error) {
    if (!(error instanceof TooMuch)) throw error;
    return [
      <p class="notice">Shown as plain text, since {error.message}.</p>,
      <p class="markup">{inPieces(source)}</p>,
    ];
  }
}

/** A heading's depth sets its size. Its level fits it under the page's own heading, skipping none. */
type Heading = Tokens.Heading & { level?: number };

export function levelHeadings(tokens: Token[]): Token[] {
  const open: number[] = [];
  return tokens.map((token) => {
    if (token.type !== "heading") return token;
    while ((open.at(-1) ?? 0) >= token.depth) open.pop();
    return { ...token, level: Math.min(6, open.push(token.depth) + 1) };
  });
}

function draw(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(drawToken);
}

export function drawToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{draw(token.tokens)}</p>;
    case "heading":
      return h(`h${(token as Heading).level ?? 2}`, { "data-depth": token.depth }, draw(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, draw(token.tokens));
    case "code":
      return <Code text={token.text} language={token.lang?.match(/^[\w+#-]+/)?.[0]} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "hr":
      return <hr class="rule" />;
    case "br":
      return <br />;
    case "list":
      return h(
        token.ordered ? "ol" : "ul",
        { start: token.ordered ? token.start : undefined },
        draw(token.items),
      );
    case "list_item":
      return <li class={token.task ? "task" : undefined}>{draw(token.tokens)}</li>;
    case "checkbox":
      return <input type="checkbox" disabled checked={token.checked} aria-label="Done" />;
    case "table":
      return <MarkdownTable table={token} />;
    case "link":
      return (
        <Link href={decode(token.href)} title={token.title ?? undefined}>
          {draw(token.tokens)}
        </Link>
      );
    case "image":
      return <Picture src={decode(token.href)} alt={token.text} title={token.title ?? undefined} />;
    case "text":
      return token.tokens ? draw(token.tokens) : decode(token.text);
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p class="markup">{token.raw.trimEnd()}</p> : token.raw;
  }
}

/** Resolves named entities, which the lexer leaves to the browser. */
function decode(text: string): string {
  return text.replace(/&[a-z][a-z\d]*;/gi, (entity) => {
    const template = document.createElement("template");
    template.innerHTML = `<i title="${entity}">`;
    return template.content.querySelector("i")?.title ?? entity;
  });
}

function MarkdownTable({ table }: { table: Tokens.Table }) {
  const row = (cells: Tokens.TableCell[]) => (
    <tr>
      {cells.map((cell) =>
        h(cell.header && cell.text ? "th" : "td", { style: { textAlign: cell.align } }, draw(cell.tokens)),
      )}
    </tr>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="markdown-table" tabIndex={0}>
      <table>
        <thead>{row(table.header)}</thead>
        <tbody>{table.rows.map(row)}</tbody>
      </table>
    </div>
  );
}
