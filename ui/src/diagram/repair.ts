// Mends the slips that models make in Mermaid, where what they meant is plain. Lines stay where they are.

import { repairFlowchart } from "./flowchart";
import { quote } from "./label";

/** Front matter, comments, empty lines, and a fence's label that has slipped inside it. */
const PREAMBLE = /^(?:\s*---\n.*?\n---)?(?:[ \t]*(?:%%[^\n]*|mermaid)?\n)*/s;
/** Longer lines are left alone, which bounds the time that all this takes. */
const LONGEST_LINE = 2000;

type Mend = (line: string) => string;

/** A semicolon ends a statement, unless it ends an entity or another message follows. */
const sequence: Mend = (line) =>
  line.replace(/^([^:]*:)(.*)$/, (_, head, text: string) => {
    if (/;[^;:]*-[->x)][^;:]*:/.test(text)) return line;
    return head + text.replace(/(?<!#\w+);(?=\s*\S)/g, "#59;");
  });

const pie: Mend = (line) =>
  line.replace(
    /^(?!\s*(?:title|pie|acc\w+)\b)(\s*)(\S.*?)\s*:\s*([\d.]+)\s*%?\s*$/,
    (_, indent, label, value) => {
      return `${indent}${quote(label)} : ${value}`;
    },
  );

const entities: Mend = (line) =>
  line.replace(
    /^(.*[|o{}](?:--|\.\.)[|o{}]{2}\s*(?:"[^"]*"|[\w-]+))\s*(?::\s*(.*?))?\s*$/,
    (_, relation, label) => {
      return `${relation} : ${label ? quote(label) : '""'}`;
    },
  );

const classes: Mend = (line) => line.replace(/^(\s*class\s+\w+)<([\w, ]+)>/, "$1~$2~");

const mindmap: Mend = (line) => {
  const [, indent, text = ""] = /^(\s*)(.*?)\s*$/.exec(line) ?? [];
  const [, id = "", label] = /^([^\s([{]*)\[(?!")(.*[()].*)\]$/.exec(text) ?? [];
  if (label) return `${indent}${id}[${quote(label)}]`;
  return /^[^:].*[)\]}].*[^)\]}(]$/.test(text) ? `${indent}[${quote(text)}]` : line;
};

const chart: Mend = (line) =>
  line.replace(/^(\s*x-axis\b[^[]*\[)([^"]*)\]\s*$/, (_, head, items: string) => {
    return `${head}${items.split(",").map(quote).join(", ")}]`;
  });

const BY_KIND: [RegExp, Mend][] = [
  [/^sequenceDiagram/, sequence],
  [/^pie/, pie],
  [/^erDiagram/, entities],
  [/^classDiagram/, classes],
  [/^mindmap/, mindmap],
  [/^xychart/, chart],
];

/** Returns the text with its slips mended. It is for text that Mermaid has refused. */
export function repair(written: string): string {
  const text = written.replace(/\r\n?/g, "\n");
  const preamble = PREAMBLE.exec(text)?.[0] ?? "";
  const body = text.slice(preamble.length);
  const eachLine = (mend: Mend) =>
    body
      .split("\n")
      .map((line) => (line.length > LONGEST_LINE || /^\s*%%/.test(line) ? line : mend(line)))
      .join("\n");
  const kind = body.trimStart();
  const mend = /^(flowchart|graph)\b/.test(kind)
    ? repairFlowchart(body)
    : BY_KIND.find(([name]) => name.test(kind))?.[1];
  return preamble.replace(/^[ \t]*mermaid$/m, "") + (mend ? eachLine(mend) : body);
}
