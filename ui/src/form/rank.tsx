import "./rank.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Option } from "../components.gen";
import { Icon } from "../icon";
import { hasPreview, Preview, Wording } from "./choices";
import { type ControlProps, Legend } from "./control";

/** An option on its way. The list keeps its order until it is dropped, and only looks otherwise. */
interface Drag {
  from: number;
  to: number;
  /** How far it has moved, and how far the others move to make room for it, in pixels. */
  by: number;
  room: number;
}

/** Options that the user puts in order: by dragging, by the arrow keys, or by a button for each direction. */
export function Rank(props: ControlProps) {
  const { field, value, wiring, previews, onChange } = props;
  const byValue = new Map(field.options?.map((option) => [option.value, option]));
  const order = (value as string[]).map((each) => byValue.get(each) as Option);
  const list = useRef<HTMLOListElement>(null);
  const [drag, setDrag] = useState<Drag>();
  const [moved, setMoved] = useState<{ index: number; said: string }>();
  const [focused, focus] = useState<string>();
  const shown = byValue.get(focused as string) ?? order[0];

  const move = (from: number, to: number) => {
    const option = order[from];
    if (!option || !order[to] || from === to) return;
    onChange({ value: (value as string[]).toSpliced(from, 1).toSpliced(to, 0, option.value) });
    setMoved({ index: to, said: `${option.label} is now ${to + 1} of ${order.length}.` });
  };
  // A drop comes several draws after its press, by when the options may be others.
  const latest = useRef({ move, value });
  latest.current = { move, value };

  // An element that moves in the document loses the focus.
  useLayoutEffect(() => {
    if (moved) list.current?.querySelectorAll<HTMLElement>(".rank-grip")[moved.index]?.focus();
  }, [moved]);

  const press = (event: PointerEvent, from: number) => {
    const target = event.target as Element;
    // A finger on the rest of the row scrolls the page.
    const grabbed =
      event.pointerType === "touch" ? target.closest(".rank-grip") : !target.closest(".rank-step");
    if (event.button !== 0 || !grabbed || !list.current) return;
    const before = String(value);
    follow(event, list.current, from, setDrag, (to) => {
      if (String(latest.current.value) === before) latest.current.move(from, to);
    });
  };

  const key = (event: KeyboardEvent, from: number) => {
    const to = { ArrowUp: from - 1, ArrowDown: from + 1, Home: 0, End: order.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    move(from, to);
  };

  return (
    <fieldset {...wiring}>
      <Legend {...props} />
      <ol ref={list} class="rank" data-dragging={!!drag || undefined}>
        {order.map((option, i) => {
          const place = drag ? placeDuring(drag, i) : i;
          const shift = drag && (i === drag.from ? drag.by : (place - i) * drag.room);
          return (
            <li
              key={option.value}
              class="option-card"
              data-dragged={i === drag?.from || undefined}
              style={{ translate: shift ? `0 ${shift}px` : "" }}
              onPointerDown={(event) => press(event, i)}
              onKeyDown={(event) => key(event, i)}
            >
              <button
                type="button"
                class="rank-grip"
                data-control
                aria-label={`${option.label}, ${i + 1} of ${order.length}`}
                aria-describedby={`${wiring.id}-${i}-about ${wiring.id}-how`}
                onFocus={() => focus(option.value)}
              >
                <Icon name="grip" />
                <b data-place={place + 1} />
              </button>
              <Wording id={`${wiring.id}-${i}`} option={option} />
              {[-1, 1].map((step) => (
                <button
                  key={step}
                  type="button"
                  class="button-icon rank-step"
                  tabIndex={-1}
                  aria-label={`Move ${option.label} ${step < 0 ? "up" : "down"}`}
                  disabled={!order[i + step]}
                  onClick={() => move(i, i + step)}
                >
                  <Icon name="down" size={14} />
                </button>
              ))}
            </li>
          );
        })}
      </ol>
      {shown && order.some(hasPreview) && <Preview option={shown}>{previews?.[shown.preview ?? -1]}</Preview>}
      <p id={`${wiring.id}-how`} hidden>
        The Up and Down keys move it.
      </p>
      <p class="visually-hidden" aria-live="assertive">
        {moved?.said}
      </p>
    </fieldset>
  );
}

function placeDuring({ from, to }: Drag, index: number): number {
  if (index === from) return to;
  return index + Number(to <= index && index < from) - Number(from < index && index <= to);
}

/** Follows a pointer that went down on an item of the list, until it drops the item or Escape puts that back. */
function follow(
  down: PointerEvent,
  list: HTMLElement,
  from: number,
  show: (drag?: Drag) => void,
  drop: (to: number) => void,
): void {
  const items = [...list.children] as HTMLElement[];
  const item = items[from] as HTMLElement;
  const room = item.offsetHeight + Number.parseFloat(getComputedStyle(list).rowGap);
  // Measured from the list, which may scroll meanwhile.
  const height = ({ clientY }: PointerEvent) => clientY - list.getBoundingClientRect().top;
  const start = height(down);
  let to = from;

  const ended = new AbortController();
  const options = { signal: ended.signal };
  const end = () => {
    ended.abort();
    show(undefined);
  };
  const moveTo = (event: PointerEvent) => {
    const lowest = list.offsetHeight - item.offsetHeight;
    const top = Math.max(0, Math.min(lowest, item.offsetTop + height(event) - start));
    // It passes an item when its leading edge crosses that one's middle.
    const isAbove = (other: HTMLElement, i: number) =>
      i !== from && other.offsetTop + other.offsetHeight / 2 < (i < from ? top : top + item.offsetHeight);
    to = items.filter(isAbove).length;
    show({ from, to, room, by: top - item.offsetTop });
  };
  const release = () => {
    end();
    drop(to);
  };
  item.setPointerCapture(down.pointerId);
  item.addEventListener("pointermove", moveTo, options);
  item.addEventListener("pointerup", release, options);
  addEventListener(
    "lostpointercapture",
    ({ target }) => (target === item || !item.isConnected) && end(),
    options,
  );
  addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
}
