import { type Signal, useSignal } from "@preact/signals";
import { useCallback } from "preact/hooks";
import { Board, PinButton } from "../pins/board";
import { groundOfFrame } from "../pins/frame/remote";
import type { Spot } from "../wire";

export interface Props {
  spot: Spot;
  name: string;
  version: string;
  /** Set where the button is in a header. Without one, it stands at the frame's corner. */
  placing?: Signal<boolean>;
}

/** The pins on the frame beside it. */
export function FramePins({ spot, name, version, placing: shared }: Props) {
  const own = useSignal(false);
  const ground = useCallback(
    (holder: HTMLElement) => groundOfFrame(holder, { version, origin: "*" }),
    [version],
  );
  return (
    <>
      <Board {...{ spot, name, ground }} placing={shared ?? own} />
      {!shared && (
        <div class="html-tools on-hover">
          <PinButton placing={own} name={name} />
        </div>
      )}
    </>
  );
}
