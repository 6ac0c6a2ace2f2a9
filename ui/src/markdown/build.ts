// From marked's tokens to a tree of elements, each block with its source lines.

import type { Tokens } from "marked";
import { decode, piecesOf } from "./html";
import { countBreaks, Lines, type Span } from "./lines";
import type { AnyToken } from "./syntax";
import { type Child, type Part, part, Tree, textOf } from "./tree";

const ALERT = /^\[!(note|tip|important|warning|caution)\]\s*/i;
const OPEN_FENCE = /^ {0,3}(`{3,}|~{3,})/;
/** The content of these is not markup, and so is shown as it is written. */
const VERBATIM = /^\s*<(?:script|style|textarea|\?|![a-z[])/i;

export interface Building {
  source: string;
  firstLine: number;
  /** The cost of what came before it. */
  cost: number;
  /** More text may come, so a diagram or formula whose fence is still open is not yet drawn. */
  growing: boolean;
}

export class Builder {
  readonly tree: Tree;
  readonly #lines: Lines;
  readonly #growing: boolean;
  readonly #notes = new Map<string, { token: AnyToken & { type: "footnote" }; span: Span; lines: Lines }>();
  /** The labels of the footnotes that the text refers to, in order. */
  readonly #marks = new Map<string, number>();

  constructor({ source, firstLine, cost, growing }: Building) {
    this.tree = new Tree(cost);
    this.#lines = new Lines(source.split("\n"), firstLine);
    this.#growing = growing;
  }

  /** Adds the next blocks of the text. */
  add(tokens: AnyToken[]): void {
    this.#blocks(tokens, this.#lines);
  }

  /** Adds the footnotes. One that nothing refers to comes last, since what was written is never dropped. */
  finish(): Child[] {
    const { tree } = this;
    if (this.#notes.size === 0) return tree.root.children;
    tree.closeAll();
    tree.within(part("ol", { class: "markdown-footnotes", "aria-label": "Footnotes" }), () => {
      // A footnote can refer to another, which then joins the end of this loop.
      for (const [label, number] of this.#marks) this.#footnote(label, number);
      for (const label of this.#notes.keys()) if (!this.#marks.has(label)) this.#footnote(label);
    });
    return tree.root.children;
  }

  #footnote(label: string, number?: number): void {
    const note = this.#notes.get(label);
    if (!note) return;
    const item = part("li", { id: `fn-${label}`, value: number?.toString() }, [], note.span);
    this.tree.within(item, () => this.#blocks(note.token.tokens as AnyToken[], note.lines));
    if (!number) return;
    const last = item.children.at(-1);
    const back = part(
      "a",
      { href: `#fnref-${encodeURIComponent(label)}`, "aria-label": `Back to reference ${number}` },
      ["↩\ufe0e"],
    );
    (typeof last === "object" && last.tag === "p" ? last : item).children.push(" ", back);
  }

  #blocks(tokens: AnyToken[], lines: Lines): void {
    for (const token of tokens) {
      if (token.type === "checkbox") this.#inline(token);
      else if (token.type !== "space") this.#block(token, lines.take(token), lines);
    }
  }

  #block(token: AnyToken, span: Span, lines: Lines): void {
    const { tree } = this;
    const holding = (tag: string, attributes: Part["attributes"], tokens: unknown[]) =>
      tree.within(part(tag, attributes, [], span), () =>
        this.#blocks(tokens as AnyToken[], lines.inside(token, span)),
      );
    switch (token.type) {
      case "paragraph":
        if (token.tokens.length > 0) this.#text(part("p", {}, [], span), token.tokens);
        break;
      case "text":
        this.#text(part("span", {}, [], span), token.tokens ?? []);
        break;
      case "heading":
        this.#text(part(`h${token.depth}`, {}, [], span), token.tokens);
        break;
      case "blockquote": {
        const kind = takeAlert(token);
        holding(kind ? "alert" : "blockquote", { kind }, token.tokens);
        break;
      }
      case "list":
        holding(
          token.ordered ? "ol" : "ul",
          { start: token.ordered ? `${token.start}` : undefined },
          token.items,
        );
        break;
      case "list_item":
        holding("li", { class: token.task ? "task" : undefined }, token.tokens);
        break;
      case "footnote":
        if (!this.#notes.has(token.label))
          this.#notes.set(token.label, { token, span, lines: lines.inside(token, span) });
        break;
      case "code":
        tree.add(this.#code(token, span));
        break;
      case "math":
        tree.add(part("math", { display: "block" }, [token.text], span));
        break;
      case "hr":
        tree.add(part("hr", {}, [], span));
        break;
      case "table":
        this.#table(token, span);
        break;
      case "front_matter":
        this.#frontMatter(token.raw, span);
        break;
      case "html":
        this.#html(token.raw, span);
    }
  }

  #code({ raw, text, lang }: Tokens.Code, span: Span): Part {
    const language = decode(lang ?? "").match(/^[\w+#-]+/)?.[0];
    const kind = language?.toLowerCase();
    const fence = OPEN_FENCE.exec(raw)?.[1] ?? "";
    const unfinished = this.#growing && !raw.trimEnd().endsWith(fence);
    if (unfinished || (kind !== "mermaid" && kind !== "math"))
      return part("fence", { language }, [text], span);
    return part(kind, { display: "block" }, [text], span);
  }

  #table({ header, rows }: Tokens.Table, span: Span): void {
    const { tree } = this;
    const row = (cells: Tokens.TableCell[], line: number) =>
      tree.within(part("tr", {}, [], { line, endLine: line }), () => {
        for (const { header, text, align, tokens } of cells) {
          this.#text(part(header && text ? "th" : "td", { align: align ?? undefined }), tokens);
        }
      });
    tree.within(part("table", {}, [], span), () => {
      tree.within(part("thead"), () => row(header, span.line));
      if (rows.length === 0) return;
      tree.within(part("tbody"), () => {
        for (const [i, cells] of rows.entries()) row(cells, span.line + 2 + i);
      });
    });
  }

  /** Each key is a row, and its value is shown as it is written. */
  #frontMatter(raw: string, span: Span): void {
    const { tree } = this;
    let line = span.line + 1;
    const yaml = raw.trimEnd().split("\n").slice(1, -1).join("\n");
    tree.within(part("table", { class: "markdown-front" }, [], span), () => {
      for (const entry of yaml.split(/\n(?=[\w"'$])/)) {
        const [, key = "", value = entry] =
          /^([^#\n][^\n]*?):(?:\s|$)(?:[>|][+-]?\n)?(.*)$/s.exec(entry) ?? [];
        const text = value
          .replace(/^ {2}/gm, "")
          .trim()
          .replace(/^(["'])([^"']*)\1$/, "$2");
        tree.within(part("tr", {}, [], { line, endLine: line + countBreaks(entry.trimEnd()) }), () => {
          tree.add(part(key ? "th" : "td", {}, [key]));
          tree.add(part("td", {}, [text]));
        });
        line += countBreaks(entry) + 1;
      }
    });
  }

  #html(html: string, span: Span): void {
    const { tree } = this;
    const pieces = VERBATIM.test(html) ? [{ raw: html, text: true }] : [...piecesOf(html)];
    if (pieces.every((piece) => "text" in piece && piece.text)) {
      tree.add(part("p", { class: "markup" }, [html.trimEnd()], span));
      return;
    }
    const from = tree.place;
    let { line } = span;
    for (const piece of pieces) {
      const endLine = Math.min(line + countBreaks(piece.raw), span.endLine);
      if ("name" in piece) tree.tag(piece, { line, endLine });
      else if (piece.text) {
        tree.add(decode(piece.raw));
        tree.reach(line + countBreaks(piece.raw.trimEnd()));
      }
      line = endLine;
    }
    tree.gather(from, span);
  }

  #text(element: Part, tokens: unknown[]): void {
    this.tree.within(element, () => {
      for (const token of tokens) this.#inline(token as AnyToken);
    });
  }

  #inline(token: AnyToken): void {
    const { tree } = this;
    switch (token.type) {
      case "text":
        tree.add(decode(token.raw.replaceAll(" \n", "\n")));
        break;
      case "escape":
        tree.add(token.text);
        break;
      case "strong":
      case "em":
      case "del":
        this.#text(part(token.type), token.tokens);
        break;
      case "codespan":
        tree.add(part("code", {}, [token.text]));
        break;
      case "br":
        tree.add(part("br"));
        break;
      case "checkbox":
        tree.add(part("checkbox", { checked: token.checked ? "" : undefined }));
        break;
      case "link":
        // In a bare address, what looks like an entity is part of it.
        if (!token.raw.startsWith("[")) tree.add(part("a", { href: token.href }, [token.text]));
        else this.#text(part("a", { href: decode(token.href), title: titleOf(token) }), token.tokens);
        break;
      case "image": {
        const label = part("img", { src: decode(token.href), title: titleOf(token) });
        this.#text(label, token.tokens);
        label.attributes.alt = textOf(label);
        break;
      }
      case "math":
        tree.add(part("math", { display: token.display ? "block" : undefined }, [token.text]));
        break;
      case "footnote_mark":
        this.#mark(token.label);
        break;
      case "html":
        for (const piece of piecesOf(token.raw)) {
          if ("name" in piece) tree.tag(piece);
          else if (piece.text) tree.add(piece.raw);
        }
    }
  }

  #mark(label: string): void {
    const number = this.#marks.get(label) ?? this.#marks.size + 1;
    this.#marks.set(label, number);
    const link = part("a", { href: `#fn-${encodeURIComponent(label)}`, "aria-label": `Footnote ${number}` }, [
      `${number}`,
    ]);
    this.tree.add(part("sup", { id: `fnref-${label}`, class: "markdown-mark" }, [link]));
  }
}

function titleOf({ title }: Tokens.Link | Tokens.Image): string | undefined {
  return title ? decode(title) : undefined;
}

/** Returns the kind of alert that a quote is, and takes its marker out. */
function takeAlert({ tokens: [first] }: Tokens.Blockquote): string | undefined {
  if (first?.type !== "paragraph" || !ALERT.test(first.text)) return;
  const spans = first.tokens as AnyToken[];
  const [marker, kind] = (spans[0]?.type === "text" && ALERT.exec(spans[0].raw)) || [];
  if (!marker || !spans[0]) return;
  spans[0].raw = spans[0].raw.slice(marker.length);
  if (!spans[0].raw) spans.splice(0, spans[1]?.type === "br" ? 2 : 1);
  return kind?.toLowerCase();
}
