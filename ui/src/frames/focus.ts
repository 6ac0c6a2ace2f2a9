import { useLayoutEffect, useRef } from "preact/hooks";
import type { FocusCheck } from "../html/messages";

/**
 * A script in a frame can take the focus, and with it the keys that the user means for a field on the page.
 * The page cannot tell that from a click in the frame, so it asks the relay, which can.
 * Returns what to call if the relay answers that it was the script.
 */
export function useFocusGuard(frame: { current: HTMLIFrameElement | null }): () => void {
  const field = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    let tabbing = false;
    const noteKey = (event: KeyboardEvent) => {
      tabbing = event.key === "Tab";
    };
    const noteArrival = () => {
      tabbing = false;
    };
    const check = ({ target }: FocusEvent) => {
      if (tabbing || !(target instanceof HTMLElement) || !target.matches("input, textarea, select, .editor"))
        return;
      setTimeout(() => {
        if (document.activeElement !== frame.current) return;
        field.current = target;
        frame.current?.contentWindow?.postMessage({ type: "easel:focused" } satisfies FocusCheck, "*");
      });
    };
    const listening = new AbortController();
    addEventListener("keydown", noteKey, listening);
    addEventListener("focusin", noteArrival, listening);
    addEventListener("focusout", check, listening);
    return () => listening.abort();
  }, []);
  return () => field.current?.focus({ preventScroll: true });
}
