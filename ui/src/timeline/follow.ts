import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** How near the end, in pixels, still counts as being there. */
const SLACK = 24;

/**
 * Keeps a scrolling element at its end as its one child grows. Once the user has scrolled away, it keeps the row
 * that they read in place instead, whatever changes above it. Browsers' own anchoring does so only in part.
 */
export function useFollow() {
  const scroller = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  const resume = useRef(() => {});

  useLayoutEffect(() => {
    const element = scroller.current;
    const content = element?.firstElementChild;
    if (!element || !content) return;
    let follow = true;
    let top = 0;
    let anchors: { row: Element; offset: number }[] = [];
    const offsetOf = (row: Element) => row.getBoundingClientRect().top - content.getBoundingClientRect().top;

    const settle = (resized: boolean) => {
      const atEnd = element.scrollHeight - element.clientHeight - element.scrollTop <= SLACK;
      // Growth also moves the end away, so only moving up counts as leaving it.
      follow = atEnd || (follow && element.scrollTop >= top);
      const anchor = anchors.find(({ row }) => row.isConnected);
      const shift = anchor ? offsetOf(anchor.row) - anchor.offset : 0;
      if (follow && resized) element.scrollTop = element.scrollHeight;
      else if (!follow && Math.abs(shift) >= 0.5) element.scrollTop += shift;
      top = element.scrollTop;
      const edge = element.getBoundingClientRect().top;
      anchors = follow ? [] : rowsAt(content, edge).map((row) => ({ row, offset: offsetOf(row) }));
      setFollowing(follow);
    };
    const observer = new ResizeObserver(() => settle(true));
    observer.observe(element);
    observer.observe(content);
    element.addEventListener("scroll", () => settle(false));
    // What the user unfolds stays under their pointer, even at the end.
    element.addEventListener("click", ({ target }) => {
      if (!(target as Element).closest("summary")) return;
      top = Number.POSITIVE_INFINITY;
    });
    resume.current = () => {
      follow = true;
      top = 0;
      settle(true);
    };
    // The browser animates these keys, and holding a row in place would end the animation half-way.
    element.addEventListener("keydown", (event) => {
      if (event.target !== element || event.shiftKey || event.altKey) return;
      if (event.key !== "Home" && event.key !== "End") return;
      event.preventDefault();
      anchors = [];
      if (event.key === "End") return resume.current();
      element.scrollTop = 0;
      settle(false);
    });
    return () => observer.disconnect();
  }, []);

  return { scroller, following, jumpToEnd: () => resume.current() };
}

/** The first row that reaches below `edge`, and then its page, which outlasts it. */
function rowsAt(parent: Element, edge: number): Element[] {
  const child = [...parent.children].find((child) => child.getBoundingClientRect().bottom > edge);
  if (!child) return [];
  return child.matches(".timeline-page") ? [...rowsAt(child, edge), child] : [child];
}
