import { useRef, useState } from "preact/hooks";

/** A press that moves less than this many pixels is a click. */
const SLACK = 5;

/** Two places along one side of an element, in pixels, the lesser first. */
export type Stretch = [from: number, to: number];

/** Follows a drag across an element, or down it. The click that ends a drag is kept from the element. */
export function useDrag(down: boolean, onEnd: ((stretch: Stretch, event: PointerEvent) => void) | undefined) {
  const [stretch, setStretch] = useState<Stretch>();
  const press = useRef<{ start: number; dragging: boolean }>(null);
  const dragged = useRef(false);

  function placeOf({ currentTarget, clientX, clientY }: PointerEvent): number {
    const { x, y } = (currentTarget as Element).getBoundingClientRect();
    return down ? clientY - y : clientX - x;
  }
  const between = (a: number, b: number): Stretch => [Math.min(a, b), Math.max(a, b)];

  /** Returns whether there was a drag to give up. */
  function cancel(): boolean {
    const dragging = !!press.current?.dragging;
    press.current = null;
    setStretch(undefined);
    return dragging;
  }

  const listeners = onEnd && {
    onPointerDown(event: PointerEvent) {
      dragged.current = false;
      if (event.button === 0) press.current = { start: placeOf(event), dragging: false };
    },
    onPointerMove(event: PointerEvent) {
      if (event.buttons === 0 && press.current) cancel();
      const { current } = press;
      if (!current || (!current.dragging && Math.abs(placeOf(event) - current.start) < SLACK)) return;
      current.dragging = dragged.current = true;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      setStretch(between(current.start, placeOf(event)));
    },
    onPointerUp(event: PointerEvent) {
      const start = press.current?.start ?? 0;
      if (cancel()) onEnd(between(start, placeOf(event)), event);
    },
    onPointerCancel: cancel,
    onClickCapture(event: MouseEvent) {
      if (dragged.current) event.stopImmediatePropagation();
    },
  };
  return { stretch, listeners, cancel };
}
