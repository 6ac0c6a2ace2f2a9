import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../icon";

/**
 * The button that opens a row in full. A table has one, which goes to the row under the pointer and moves with the
 * arrow keys, so that it adds no column and only one stop for Tab. It belongs beside the table, in its scroller.
 */
export function RowOpener({ onOpen }: { onOpen(id: string, row: HTMLElement): void }) {
  const button = useRef<HTMLButtonElement>(null);
  const current = useRef<HTMLElement>(null);
  const scroller = () => button.current?.parentElement as HTMLElement;

  function goTo(row: HTMLElement | null | undefined): void {
    if (!row?.dataset.row || !button.current) return;
    current.current?.removeAttribute("data-current");
    current.current = row;
    row.setAttribute("data-current", "");
    const top = row.getBoundingClientRect().top - scroller().getBoundingClientRect().top;
    button.current.style.translate = `${scroller().scrollLeft}px ${top + scroller().scrollTop}px`;
    const name = [...row.children].find((cell) => cell.textContent)?.textContent.slice(0, 80);
    button.current.ariaLabel = `Open row ${name ?? ""}`;
  }

  /** Stays with its row if that is in view, and otherwise takes the first that is. */
  function settle(): void {
    const { bottom } = scroller().getBoundingClientRect();
    const top = scroller().querySelector("thead")?.getBoundingClientRect().bottom ?? 0;
    const inView = (row: HTMLElement | null) => {
      const box = row?.isConnected && row.getBoundingClientRect();
      return box && box.top >= top - 1 && box.top < bottom;
    };
    goTo([current.current, ...scroller().querySelectorAll<HTMLElement>("[data-row]")].find(inView));
  }

  useLayoutEffect(() => {
    const element = scroller();
    const follow = ({ target }: Event) => goTo((target as Element).closest<HTMLElement>("[data-row]"));
    element.addEventListener("pointerover", follow);
    return () => element.removeEventListener("pointerover", follow);
  }, []);
  // Left where a row once was, it would keep the scroller from getting shorter.
  useLayoutEffect(() => {
    if (!current.current) return;
    if (current.current.isConnected) goTo(current.current);
    else {
      current.current = null;
      button.current?.style.removeProperty("translate");
    }
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    settle();
    const row =
      current.current?.[event.key === "ArrowDown" ? "nextElementSibling" : "previousElementSibling"];
    row?.scrollIntoView({ block: "nearest" });
    goTo(row as HTMLElement | null);
  }

  function open(): void {
    if (!current.current) settle();
    const row = current.current;
    if (row?.dataset.row) onOpen(row.dataset.row, row);
  }

  return (
    <button
      ref={button}
      type="button"
      class="table-opener"
      title="Open row"
      aria-haspopup="dialog"
      aria-description="Up and Down choose the row"
      onFocus={({ currentTarget }) => currentTarget.matches(":focus-visible") && settle()}
      onKeyDown={onKeyDown}
      onClick={open}
    >
      <Icon name="open" size={12} />
    </button>
  );
}
