import type { Signal } from "@preact/signals";
import { useCallback } from "preact/hooks";
import { Board } from "../pins/board";
import { groundOfFrame } from "../pins/frame/remote";
import type { Spot } from "../wire";

export interface Props {
  spot: Spot;
  name: string;
  version: string;
  placing: Signal<boolean>;
  /** The frame's, if it is no sandbox. */
  origin?: string;
}

/** The pins on the frame beside it. */
export function FramePins({ spot, name, version, placing, origin = "*" }: Props) {
  const ground = useCallback(
    (holder: HTMLElement) => groundOfFrame(holder, { version, origin }),
    [version, origin],
  );
  return <Board {...{ spot, name, ground, placing }} />;
}
