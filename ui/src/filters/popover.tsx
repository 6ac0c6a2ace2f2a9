import "./popover.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../icon";

/** In pixels: from what it belongs to, and from the window's edges. */
const GAP = 4;
const EDGE = 8;

interface Props {
  title: string;
  /** What it opens beneath, or above if there is more room there. */
  anchor: Element;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A small panel over the page, which stays usable. Escape or a click elsewhere closes it. */
export function Popover({ title, anchor, wide, onClose, children }: Props) {
  const panel = useRef<HTMLDivElement>(null);
  const close = useRef(onClose);
  close.current = onClose;
  const returnTo = useRef<Element>(null);

  function place() {
    const element = panel.current;
    // A row that is scrolled away leaves the document, and the panel then stays where it was.
    if (!element || !anchor.isConnected) return;
    const { left, top, bottom } = anchor.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const [above, below] = [top - GAP - EDGE, clientHeight - bottom - GAP - EDGE];
    const beneath = below >= Math.min(above, element.scrollHeight + 2);
    element.style.maxHeight = `${beneath ? below : above}px`;
    element.style.top = `${beneath ? bottom + GAP : top - GAP - element.offsetHeight}px`;
    element.style.left = `${Math.max(Math.min(left, clientWidth - element.offsetWidth - EDGE), EDGE)}px`;
  }

  useLayoutEffect(() => {
    const element = panel.current as HTMLElement;
    returnTo.current = document.activeElement;
    element.showPopover();
    place();
    element.focus({ preventScroll: true });
    const observer = new ResizeObserver(place);
    observer.observe(element.firstElementChild as Element);
    observer.observe(document.documentElement);
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    // The browser's own dismissal would also take a press on the anchor, whose click then opens the panel again.
    const dismiss = ({ target }: Event) =>
      [element, anchor].some((part) => part.contains(target as Node)) || close.current();
    addEventListener("scroll", place, options);
    addEventListener("pointerdown", dismiss, options);
    addEventListener("focusin", dismiss, options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [anchor]);

  function leave(event: Event) {
    event.preventDefault();
    event.stopPropagation();
    (returnTo.current as HTMLElement | null)?.focus({ preventScroll: true });
    onClose();
  }

  return (
    <div
      ref={panel}
      popover="manual"
      role="dialog"
      aria-label={title}
      tabIndex={-1}
      class={wide ? "popover popover-wide panel" : "popover panel"}
      onKeyDown={(event) => event.key === "Escape" && leave(event)}
    >
      <div>
        <div class="popover-title">
          <strong dir="auto">{title}</strong>
          <button type="button" class="button-icon" aria-label="Close" onClick={leave}>
            <Icon name="close" />
          </button>
        </div>
        {children}
      </div>
    </div>
  );
}
