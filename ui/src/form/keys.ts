// The keys and the pasting that go to a form as a whole.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { takeFiles } from "../upload/upload";
import { focusOther } from "./choices";

/** Where the user types, so that a digit is text. */
const TYPING =
  "textarea, select, .editor, .option-preview *, input:not([type=radio], [type=checkbox], [type=range], [type=file])";

interface Handlers {
  /** Sends the form, or goes to its next step. */
  proceed(): void;
  attach(field: string, files: File[]): void;
}

/** Listens for what is typed, pasted or dropped in a form. While the focus is in nothing, the last form in view takes digits and files. */
export function useFormEvents(ref: RefObject<HTMLFormElement | null>, handlers: RefObject<Handlers>): void {
  useLayoutEffect(() => {
    const form = ref.current as HTMLFormElement;
    const isMine = ({ target, defaultPrevented }: Event) =>
      !defaultPrevented && (form.contains(target as Node) || form === lastInView(target as Element));

    const onKey = (event: KeyboardEvent) => {
      // Safari ends a composition before the key that ended it, which only the code 229 then tells of.
      if (event.isComposing || event.keyCode === 229 || event.altKey || !isMine(event)) return;
      const target = event.target as Element;
      const command = event.ctrlKey || event.metaKey;
      if (event.key === "Enter" && command) {
        // It may be the second of two presses that were meant for a box which has since gone.
        if (!form.contains(target)) return;
        event.preventDefault();
        if (!event.repeat) handlers.current?.proceed();
      } else if (event.key === "Enter" && target instanceof HTMLInputElement) {
        // It submits the form: over and over while it is held down, and even from the filter of a table in a preview.
        if (event.repeat || target.closest(".option-preview")) event.preventDefault();
      } else if (/^[1-9]$/.test(event.key) && !command && !target.matches(TYPING)) {
        chooseByNumber(form, event);
      }
    };

    const onFiles = (event: ClipboardEvent | DragEvent) => {
      const target = event.target as Element;
      const field = nearest(form, target, ".field-file")?.dataset.field;
      // Office programs copy a picture of the text along with it.
      const pastesText = "clipboardData" in event && event.clipboardData?.types.includes("text/plain");
      if (field === undefined || !isMine(event) || (pastesText && target.matches(TYPING))) return;
      const files = takeFiles(event);
      if (files.length > 0) handlers.current?.attach(field, files);
    };

    const onDragOver = (event: DragEvent) => {
      if (event.dataTransfer?.types.includes("Files") && nearest(form, form, ".field-file"))
        event.preventDefault();
    };

    const gone = new AbortController();
    const options = { signal: gone.signal };
    document.addEventListener("keydown", onKey, options);
    document.addEventListener("paste", onFiles, options);
    form.addEventListener("dragover", onDragOver, options);
    form.addEventListener("drop", onFiles, options);
    return () => gone.abort();
  }, []);
}

/** The last form on the screen within an element, such as the body. A control has none. */
function lastInView(within: Element): Element | undefined {
  return [...within.querySelectorAll("form.ask")].findLast((form) => {
    const { top, bottom, width } = form.getBoundingClientRect();
    return width > 0 && bottom > 0 && top < innerHeight && !form.closest("[inert]");
  });
}

/** The field of a sort that holds an element, or else the first of the step in view. */
function nearest(form: Element, element: Element, sort: string): HTMLElement | null {
  return element.closest<HTMLElement>(sort) ?? form.querySelector(`.step:not([hidden]) ${sort}`);
}

function chooseByNumber(form: Element, event: KeyboardEvent): void {
  const field = nearest(form, event.target as Element, ".field:has(.options)");
  const option = field?.querySelector<HTMLInputElement>(`[aria-keyshortcuts="${event.key}"]`);
  if (!option) return;
  event.preventDefault();
  if (event.repeat) return;
  option.focus();
  option.click();
  if (option.checked) focusOther(option);
}
