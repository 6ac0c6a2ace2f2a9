import "./zoom.css";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import { Board, PinButton, type Pinnable } from "../pins/board";

const STEP = 1.5;
const SCALES = { least: 0.05, most: 16 };
const MARGIN = 32;

interface Props {
  /** What is shown, in a few words. */
  name: string;
  /** Its natural size, in pixels. */
  width: number;
  height: number;
  /** The picture, which fills the width that it is given. */
  children: ComponentChildren;
  pins: Pinnable;
}

/** A picture that fits its place, and opens over the whole page to be zoomed and panned. */
export function Zoomable({ maxHeight, ...props }: Props & { maxHeight?: number }) {
  const { name, width, height, children, pins } = props;
  const placing = useSignal(false);
  const [open, setOpen] = useState(false);
  const shown = Math.min(width, ((maxHeight ?? height) * width) / height);
  const onClick = ({ target }: MouseEvent) => {
    // A click may have been the end of a selection, or have followed a link in a shadow tree.
    if (getSelection()?.type !== "Range" && !(target as Element).shadowRoot?.querySelector("a:hover"))
      setOpen(true);
  };
  return (
    <div class="zoomable">
      {/* biome-ignore lint/a11y: the button beside it does the same */}
      <div class="zoom-picture" style={{ width: `${shown}px` }} onClick={onClick}>
        {children}
        <Board {...pins} name={name} placing={placing} />
      </div>
      <div class="zoom-tools on-hover">
        <PinButton name={name} placing={placing} />
        <button
          type="button"
          class="button button-small"
          aria-label={`Zoom ${name}`}
          onClick={() => setOpen(true)}
        >
          Zoom
        </button>
      </div>
      {open && <Lightbox {...props} onClose={() => setOpen(false)} />}
    </div>
  );
}

function Lightbox({ name, width, height, children, pins, onClose }: Props & { onClose(): void }) {
  const placing = useSignal(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const view = useRef<HTMLDivElement>(null);
  const picture = useRef<HTMLDivElement>(null);
  const [scale, setScale] = useState(1);
  /** The spot that a change of scale leaves where it is: on the screen, and as fractions of the picture. */
  const anchor = useRef<{ x: number; y: number; across: number; down: number }>(null);

  function zoom(to: number, at?: { clientX: number; clientY: number }) {
    const frame = (view.current as HTMLElement).getBoundingClientRect();
    const box = (picture.current as HTMLElement).getBoundingClientRect();
    const x = at?.clientX ?? frame.x + frame.width / 2;
    const y = at?.clientY ?? frame.y + frame.height / 2;
    anchor.current = { x, y, across: (x - box.x) / box.width, down: (y - box.y) / box.height };
    setScale(Math.min(Math.max(to, SCALES.least), SCALES.most));
  }

  function fit() {
    const { offsetWidth, offsetHeight } = view.current as HTMLElement;
    zoom(Math.min((offsetWidth - MARGIN) / width, (offsetHeight - MARGIN) / height, 3));
  }

  useLayoutEffect(() => {
    dialog.current?.showModal();
    view.current?.focus();
    fit();
  }, []);
  useLayoutEffect(() => {
    if (!anchor.current || !picture.current) return;
    const { x, y, across, down } = anchor.current;
    const box = picture.current.getBoundingClientRect();
    view.current?.scrollBy(box.x + across * box.width - x, box.y + down * box.height - y);
  }, [scale]);

  const [closer, further] = [() => zoom(scale * STEP), () => zoom(scale / STEP)];
  const onKeyDown = (event: KeyboardEvent) => {
    const command = { "+": closer, "=": closer, "-": further, "0": fit }[event.key];
    if (!event.ctrlKey && !event.metaKey) command?.();
  };
  // A pinch on a touchpad arrives as the wheel with Ctrl.
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(scale * 2 ** (-Math.max(-50, Math.min(event.deltaY, 50)) / 100), event);
  };
  const onPointerMove = ({ pointerType, buttons, movementX, movementY }: PointerEvent) => {
    if (pointerType === "mouse" && buttons === 1) view.current?.scrollBy(-movementX, -movementY);
  };

  return (
    <dialog ref={dialog} class="lightbox panel" aria-label={name} onClose={onClose} onKeyDown={onKeyDown}>
      <div class="lightbox-bar">
        <span dir="auto">{name}</span>
        <PinButton name={name} placing={placing} />
        <button type="button" class="button button-small" aria-label="Zoom out" onClick={further}>
          −
        </button>
        <output>{Math.round(scale * 100)}%</output>
        <button type="button" class="button button-small" aria-label="Zoom in" onClick={closer}>
          +
        </button>
        <button type="button" class="button button-small" onClick={fit}>
          Fit
        </button>
        <button type="button" class="button button-small" title="Actual size" onClick={() => zoom(1)}>
          1:1
        </button>
        <button type="button" class="button-icon" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="close" />
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={view} class="lightbox-view" tabIndex={0} onWheel={onWheel}>
        <div ref={picture} style={{ width: `${width * scale}px` }} onPointerMove={onPointerMove}>
          {children}
          <Board {...pins} name={name} placing={placing} />
        </div>
      </div>
    </dialog>
  );
}
