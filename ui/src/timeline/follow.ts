import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** How near the end, in pixels, still counts as being there. */
const SLACK = 24;

/** Keeps a scrolling element at its end as its one child grows, unless the user has scrolled away. */
export function useFollow() {
  const scroller = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let follow = true;
    let top = 0;
    // Growth also moves the end away, so only moving up counts as leaving it.
    const track = () => {
      const atEnd = element.scrollHeight - element.clientHeight - element.scrollTop <= SLACK;
      follow = atEnd || (follow && element.scrollTop >= top);
      top = element.scrollTop;
      setFollowing(follow);
    };
    const observer = new ResizeObserver(() => {
      track();
      if (follow) element.scrollTop = element.scrollHeight;
      top = element.scrollTop;
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    element.addEventListener("scroll", track);
    return () => observer.disconnect();
  }, []);

  const jumpToEnd = () => scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  return { scroller, following, jumpToEnd };
}
