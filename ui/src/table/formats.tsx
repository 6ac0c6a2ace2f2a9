// How a column's `format` draws a cell. A cell that does not suit the format is shown as typed.

import type { ComponentChildren } from "preact";
import type { ColumnLayout } from "./columns";

/** A screenful of longer cells would hold up the page. */
const LONGEST = 10_000;

export function formatted(text: string, column: ColumnLayout): ComponentChildren {
  if (text.length > LONGEST) return `${text.slice(0, LONGEST)}… (cut here; open the row for all of it)`;
  if (column.format === "number") return column.decimalComma ? text : grouped(text);
  if (column.format === "link") return link(text);
  if (column.format !== "badge" || !text.trim()) return text;
  return <span class={`badge badge-${colorOf(text, column)}`}>{text}</span>;
}

/** Writes a plain number in the user's locale, with every digit that it has. 007 is not one. */
export function grouped(text: string): string {
  const [whole, fraction = ""] = /^[-+]?(?:0|[1-9]\d{0,20})(?:\.(\d{1,20}))?$/.exec(text) ?? [];
  if (!whole) return text;
  const style = `${fraction.length}${text[0] === "+"}`;
  numberFormats[style] ??= new Intl.NumberFormat(undefined, {
    minimumFractionDigits: fraction.length,
    signDisplay: text[0] === "+" ? "always" : "auto",
  });
  return numberFormats[style].format(text as `${number}`);
}

/** Making one takes far longer than using it. */
const numberFormats: Record<string, Intl.NumberFormat> = {};

const MEANINGS = Object.entries({
  success: /^(ok|pass(ed|ing)?|success(ful)?|succeeded|done|completed?|healthy|active|merged|approved)$/i,
  error: /^(fail(ed|ing|ure)?|error|critical|fatal|blocked|down|broken|rejected)$/i,
  warning: /^(warn(ing)?|flaky|slow|degraded|stale|pending)$/i,
  info: /^(info|running|in[ _]progress|new|open)$/i,
});

function colorOf(text: string, { colors }: ColumnLayout): string {
  if (colors && Object.hasOwn(colors, text)) return colors[text] as string;
  return MEANINGS.find(([, words]) => words.test(text))?.[0] ?? "default";
}

/** A web or mail address, alone or as `[label](address)`. */
export function linkOf(text: string): { label: string; href?: string } {
  const [, label = text, href = text] = /^\[(.+)\]\((\S+)\)$/.exec(text) ?? [];
  return /^(https?:\/\/|mailto:)\S+$/i.test(href) ? { label, href } : { label: text };
}

function link(text: string): ComponentChildren {
  const { label, href } = linkOf(text);
  if (!href) return text;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}
