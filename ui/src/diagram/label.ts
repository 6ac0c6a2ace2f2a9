/** Puts a label in quotes, so that Mermaid reads none of it as syntax. */
export function quote(label: string): string {
  const text = label.trim();
  const [, inside] = /^"(.*)"$/.exec(text) ?? /^“([^“”]*)”$/.exec(text) ?? [];
  // In `"a" or "b"`, the outer quotes are not a pair.
  const isPair = inside !== undefined && !/^[^"]*[^\s"\\(=]"\s/.test(inside);
  return `"${(isPair ? inside : text).replace(/\\?"/g, "#quot;") || " "}"`;
}
