// The width at which a frame is shown. One that is wider than its room is scaled down.

import "./frames.css";
import { type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useScope } from "../surface/scope";

const PIXELS = { phone: 390, tablet: 820, full: 0 };

export type Width = keyof typeof PIXELS;

/** What a frame shares with its buttons. */
export interface FrameControls {
  width: Signal<Width>;
  /** Whether a pin is being placed. */
  placing: Signal<boolean>;
}

/** The user's choice of width lasts until the agent gives another. */
export function useControls(given: Width = "full"): FrameControls {
  const { keep, key } = useScope();
  const width = keep(`width ${key} ${given}`, () => signal(given));
  return useMemo(() => ({ width, placing: signal(false) }), [width]);
}

/** The attributes of the element around a frame of some height, which is then exactly as large as the frame looks. */
export function useViewport(width: Width, height: number) {
  const ref = useRef<HTMLDivElement>(null);
  const pixels = PIXELS[width];
  const [scale, setScale] = useState(1);
  useLayoutEffect(() => {
    const holder = ref.current;
    if (!pixels || !holder) return;
    const measure = () => holder.clientWidth && setScale(holder.clientWidth / pixels);
    const sizes = new ResizeObserver(measure);
    sizes.observe(holder);
    measure();
    return () => sizes.disconnect();
  }, [pixels]);
  const style = pixels ? { "--width": `${pixels}px`, "--height": `${height}px`, "--scale": `${scale}` } : {};
  return { ref, class: "viewport", "data-width": width, style };
}
