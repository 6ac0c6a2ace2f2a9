import type { ComponentChild } from "preact";

const { hljs } = await import("./hljs.lib");

/** Longer text would hold up the page, and stays plain. */
const LONGEST = 100_000;

/** Returns the nodes of each line, or nothing if the language is unknown. A file's extension also names one. */
export function highlight(text: string, language: string): ComponentChild[][] | undefined {
  if (text.length > LONGEST || !hljs.getLanguage(language)) return undefined;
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
