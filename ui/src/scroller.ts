/** The nearest element around another that scrolls up and down. */
export function scrollerOf(element: Element | null): Element | null {
  const parent = element?.parentElement;
  if (!parent) return document.scrollingElement;
  const scrolls =
    parent.scrollHeight > parent.clientHeight && /auto|scroll/.test(getComputedStyle(parent).overflowY);
  return scrolls ? parent : scrollerOf(parent);
}
