import type { ComponentChild } from "preact";

const { hljs } = await import("./hljs.lib");

/** Longer text would hold up the page, and stays plain. */
const LONGEST = 100_000;

/** Grammars can take time in the square of a line, or of a run of words without punctuation. */
const LONGEST_RUN = 5000;

function tooLong(text: string): boolean {
  const squares = (runs: RegExp) => text.match(runs)?.reduce((sum, { length }) => sum + length ** 2, 0) ?? 0;
  return text.length > LONGEST || Math.max(squares(/.+/g), squares(/[\w\s]+/g)) > LONGEST_RUN ** 2;
}

/** Returns the nodes of each line, or nothing if the language is unknown. A file's extension also names one. */
export function highlight(text: string, language: string): ComponentChild[][] | "too long" | undefined {
  if (!hljs.getLanguage(language)) return undefined;
  if (tooLong(text)) return "too long";
  // The library's markup is read in an inert template, and only its text and class names leave it.
  const template = document.createElement("template");
  template.innerHTML = hljs
    .highlight(text, { language, ignoreIllegals: true })
    .value.replaceAll("\r", "&#13;");

  const lines: ComponentChild[][] = [[]];
  const walker = document.createTreeWalker(template.content, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const scope = node.parentElement?.className;
    for (const [index, part] of (node as Text).data.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push(scope ? <span class={scope}>{part}</span> : part);
    }
  }
  return lines;
}
