import "./outline.css";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { goTo } from "./anchors";
import type { Heading } from "./headings";

/** About two screens of text. */
const LONG = { characters: 3000, headings: 4 };
const MOST_ENTRIES = 300;
/** A section is being read once its heading is this near the top. */
const READING_LINE = 100;

/** The headings that a text's outline lists, or none if the text is short. */
export function entriesOf(headings: Heading[], source: string): Heading[] {
  if (source.length < LONG.characters) return [];
  const titled = headings.filter(({ level }) => level === 1).length === 1 && headings[0]?.level === 1;
  // Under a lone title, its sections stand level with it.
  const named = headings
    .filter(({ text, anchor }) => text && anchor)
    .map((heading) => (titled ? { ...heading, level: Math.max(1, heading.level - 1) } : heading));
  const entries = [3, 2, 1]
    .map((deepest) => named.filter(({ level }) => level <= deepest))
    .find(({ length }) => length <= MOST_ENTRIES);
  return entries && entries.length >= LONG.headings ? entries : [];
}

/** It stands beside the text where there is room, and is otherwise a bar that names the section and unfolds. */
export function Outline({ entries, text }: { entries: Heading[]; text: RefObject<HTMLElement | null> }) {
  const [open, setOpen] = useState(false);
  const [current, choose] = useCurrent(entries, text);
  const list = useRef<HTMLOListElement>(null);
  const toggle = useRef<HTMLButtonElement>(null);

  useLayoutEffect(() => {
    const { current: view } = list;
    const entry = view?.querySelector<HTMLElement>("[aria-current]");
    if (view && entry) view.scrollTop = entry.offsetTop - view.clientHeight / 2;
  }, [current, open]);

  const go = (anchor: string) => {
    setOpen(false);
    if (text.current) goTo(text.current, anchor);
    choose(anchor);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key !== "Escape" || !open) return;
    setOpen(false);
    toggle.current?.focus();
  };
  const onFocusOut = ({ currentTarget, relatedTarget }: FocusEvent) => {
    if (!(currentTarget as Element).contains(relatedTarget as Node)) setOpen(false);
  };
  return (
    <nav class="outline" aria-label="Outline" onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      <button
        ref={toggle}
        type="button"
        class="outline-toggle"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        Outline
        <span dir="auto">{entries.find(({ anchor }) => anchor === current)?.text}</span>
      </button>
      <ol ref={list}>
        {entries.map(({ level, text, anchor }) => (
          <li key={anchor} data-level={level}>
            <button
              type="button"
              dir="auto"
              aria-current={anchor === current ? "location" : undefined}
              onClick={() => go(anchor)}
            >
              {text}
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}

/** The anchor of the section that is being read. One that the user chose stays so, although it may not reach the top. */
function useCurrent(
  entries: Heading[],
  text: RefObject<HTMLElement | null>,
): [string | undefined, (anchor: string) => void] {
  const [current, setCurrent] = useState(entries[0]?.anchor);
  /** Where the text was on the screen after that choice. */
  const chosenAt = useRef<number>(null);
  /** What last scrolled the text. */
  const view = useRef<EventTarget>(null);
  const textTop = () => text.current?.getBoundingClientRect().top ?? 0;

  useEffect(() => {
    const listed = new Set(entries.map(({ anchor }) => anchor));
    const markdown = text.current;
    if (!markdown) return;
    const follow = () => {
      if (!view.current || chosenAt.current === textTop()) return;
      chosenAt.current = null;
      const top = view.current instanceof Element ? view.current.getBoundingClientRect().top : 0;
      const passed = [...markdown.querySelectorAll<HTMLElement>("[data-heading]")].findLast(
        (heading) =>
          listed.has(heading.dataset.heading ?? "") &&
          !heading.closest("details:not([open])") &&
          heading.getBoundingClientRect().top <= top + READING_LINE,
      );
      setCurrent(passed?.dataset.heading ?? entries[0]?.anchor);
    };
    const onScroll = ({ target }: Event) => {
      if (!(target as Node).contains(markdown)) return;
      view.current = target;
      follow();
    };
    const resized = new ResizeObserver(follow);
    resized.observe(markdown);
    document.addEventListener("scroll", onScroll, { capture: true, passive: true });
    return () => {
      resized.disconnect();
      document.removeEventListener("scroll", onScroll, { capture: true });
    };
  }, [entries]);

  const choose = (anchor: string) => {
    chosenAt.current = textTop();
    setCurrent(anchor);
  };
  return [current, choose];
}
