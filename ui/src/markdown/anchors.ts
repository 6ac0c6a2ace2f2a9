// A place in a document has no id, which could clash with the page's or another document's, and is not in the page's URL.

/** Scrolls to a heading or another anchor of a `.markdown` element, and moves the focus there. */
export function goTo(markdown: Element, fragment: string): void {
  const name = fragment.replace(/^user-content-/, "");
  const named = (value: string) =>
    markdown.querySelector<HTMLElement>(
      `[data-anchor="${CSS.escape(value)}"], [data-heading="${CSS.escape(value)}"]`,
    );
  const top = /^(|top|readme)$/i.test(name) ? (markdown as HTMLElement) : null;
  const target = (name && (named(name) ?? named(name.toLowerCase()))) || top;
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  target.scrollIntoView({ block: target.matches("sup") ? "center" : "start" });
  if (!target.matches("[href]")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}
