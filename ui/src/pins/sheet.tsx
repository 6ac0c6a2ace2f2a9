// Placing a pin. The sheet covers the drawing, so that a mock-up never takes that click for one of its own, and its
// script cannot place a pin.

import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { coalesced } from "../data/live";
import type { SurfaceReview } from "../review/state";
import type { Pin } from "../wire";
import { type Aim, bare, clamp, type Ground, MIDDLE, type Point, shareOf } from "./ground";

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** How far a key moves the pin, without and with Shift. */
const [STRIDE, NUDGE] = [0.05, 0.01];

const percent = (share: number) => `${share * 100}%`;
export const at = ({ x, y }: Point) => ({ left: percent(x), top: percent(y) });

interface Props {
  review: SurfaceReview;
  name: string;
  ground?: Ground;
  /** It gets no pin if the user gave up. */
  onDone(pin?: Pin): void;
}

export function Sheet({ review, name, ground, onDone }: Props) {
  const hint = useId();
  const sheet = useRef<HTMLDivElement>(null);
  const [shown, show] = useState<Aim & { byKey: boolean }>();
  /** A frame answers late, so each move waits for those before it. Enter then takes what the last key aimed at. */
  const aimed = useRef(Promise.resolve<Aim | undefined>(undefined));
  const opener = useRef(document.activeElement as HTMLElement | null);
  const pointer = useRef(MIDDLE);

  function move(byKey: boolean, next: (last?: Aim) => Aim | undefined | Promise<Aim | undefined>) {
    aimed.current = aimed.current.then(async (last) => {
      const aim = (await next(last)) ?? last;
      show(aim && { ...aim, byKey });
      return aim;
    });
    return aimed.current;
  }
  const aimAt = (point: Point) => ground?.aim(point) ?? bare(point);
  const track = useMemo(
    () => coalesced(async () => void (await move(false, () => aimAt(pointer.current)))),
    [ground],
  );
  const pointOf = ({ clientX: x, clientY: y }: MouseEvent) =>
    shareOf((sheet.current as HTMLElement).getBoundingClientRect(), { x, y });

  function finish(aim?: Aim): void {
    if (!sheet.current) return;
    opener.current?.focus({ preventScroll: true });
    onDone(aim?.pin);
  }

  useLayoutEffect(() => {
    // The box is loaded meanwhile, so that nothing typed after the click is lost.
    review.awake.value = true;
    sheet.current?.focus({ preventScroll: true });
    sheet.current?.querySelector("p")?.showPopover?.();
    const away = ({ target }: Event) =>
      (target as Element).closest(".pin-sheet, .pin-button[aria-pressed=true]") || onDone();
    document.addEventListener("pointerdown", away, true);
    return () => document.removeEventListener("pointerdown", away, true);
  }, []);
  useLayoutEffect(() => {
    if (shown?.byKey)
      sheet.current?.querySelector(".pin")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [shown]);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    const arrow = ARROWS[key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const by = shiftKey ? NUDGE : STRIDE;
      const moved = ({ x, y }: Point) => ({ x: clamp(x + arrow.x * by), y: clamp(y + arrow.y * by) });
      // A pin that snaps to a part would never leave it, so the point moves on from where the keys left it.
      move(true, async (last) => {
        const part = !shiftKey && (await ground?.step((arrow.x + arrow.y) as 1 | -1, !last));
        pointer.current = part ? part.point : moved(pointer.current);
        return part || aimAt(pointer.current);
      });
    } else if (key === "Enter" || key === " ") {
      if (!event.repeat) move(true, (last) => last ?? aimAt(MIDDLE)).then(finish);
    } else if (key === "Escape") finish();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const { area, pin, point } = shown ?? {};
  return (
    <div
      ref={sheet}
      class="pin-sheet"
      role="application"
      aria-label={`Place a pin on ${name}`}
      aria-describedby={hint}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move the pin
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => event.stopPropagation()}
      onPointerMove={(event) => {
        // The browser also reports a pointer that rests while the keys scroll the page.
        if (shown?.byKey && !event.movementX && !event.movementY) return;
        pointer.current = pointOf(event);
        track();
      }}
      onWheel={(event) => {
        if (!shown?.scrolls || event.ctrlKey) return;
        event.preventDefault();
        ground?.scroll?.(pointOf(event), event.deltaX, event.deltaY);
        track();
      }}
      onClick={(event) => {
        event.stopPropagation();
        const point = pointOf(event);
        move(false, () => aimAt(point)).then(finish);
      }}
    >
      <div class="pin-areas">
        {area && <div style={{ ...at(area), width: percent(area.width), height: percent(area.height) }} />}
      </div>
      {point && shown?.byKey && <span class="pin" style={at(point)} data-open />}
      <p class="pin-hint" popover="manual">
        <span aria-live="polite" dir="auto">
          {pin?.element ??
            (shown?.byKey &&
              point &&
              `${Math.round(point.x * 100)}% across, ${Math.round(point.y * 100)}% down`)}
        </span>
        <span id={hint}>Click, or use the arrows and Enter. Esc cancels.</span>
      </p>
    </div>
  );
}
