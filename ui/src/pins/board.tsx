// Pins on a picture, diagram, chart or mock-up. The board lies over its parent, which must be positioned, and takes
// the pointer only while a pin is being placed.

import "./pins.css";
import type { Signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { takesComments } from "../code/gutter";
import { type Note, notesIn } from "../code/notes";
import { Icon } from "../icon";
import { useKeys, useReview, useTarget } from "../review/hooks";
import type { SurfaceReview } from "../review/state";
import { same } from "../same";
import type { Pin, Spot } from "../wire";
import { type Ground, type Point, type Position, pointIn } from "./ground";
import { Marker } from "./marker";
import { at, Sheet } from "./sheet";

export interface Pinnable {
  /** Where the drawing is: its component, and its file or lines if that has several. */
  spot: Spot;
  /** Reads the drawing in the board's parent. It must be another function whenever the drawing changes. */
  ground?(drawing: HTMLElement): Ground;
}

interface Props {
  /** Whether the user is placing a pin. A board shares it with its button. */
  placing: Signal<boolean>;
  /** What is drawn, in a few words. */
  name: string;
}

/** A `quiet` one is an icon among other tools. */
export function PinButton({ placing, name, quiet }: Props & { quiet?: boolean }) {
  const review = useReview();
  if (!takesComments(review)) return null;
  return (
    <button
      type="button"
      class={quiet ? "table-tool pin-button" : "button button-small pin-button"}
      title="Pin a comment to a point (c)"
      aria-label="Add pin"
      aria-description={name}
      aria-pressed={placing.value}
      data-asked={review.surface.value?.review}
      data-review-ui
      onClick={() => {
        placing.value = !placing.value;
      }}
    >
      <Icon name="pin" size={14} />
      {!quiet && <span>Add pin</span>}
    </button>
  );
}

export function Board(props: Props & Pinnable) {
  const review = useReview();
  return review ? <Pins review={review} {...props} /> : null;
}

function Pins({ review, spot, ground: read, placing, name }: Props & Pinnable & { review: SurfaceReview }) {
  const board = useRef<HTMLDivElement>(null);
  const [ground, setGround] = useState<Ground>();
  useLayoutEffect(() => setGround(read?.(board.current?.parentElement as HTMLElement)), [read]);
  const notes = notesIn(review, spot.key).filter((note) => isOn(spot, note.spot));
  const { pointOf, lost } = useFollowed(review, ground, notes);

  useTarget({
    lost,
    rectOf(other) {
      const rect = isOn(spot, other) && board.current?.getBoundingClientRect();
      const point = rect && pointOf(other.pin as Pin);
      if (!rect || !point) return undefined;
      const { x, y } = pointIn(rect, point);
      return new DOMRect(x, y, 0, 0);
    },
    reveal: (place) => isOn(spot, place) && place.pin?.trace && ground?.reveal?.(place.pin.trace),
  });
  function start(): boolean {
    const drawing = board.current?.parentElement;
    const around = drawing?.closest("figure, .document") ?? drawing;
    if (!around?.matches(":hover, :focus-within")) return false;
    placing.value = true;
    return true;
  }
  useKeys(review.readOnly ? [] : [{ key: "c", label: "Pin a comment to a picture or mock-up", run: start }]);

  /** Boxes and threads are on the page, which an enlarged picture covers. */
  const uncover = () => board.current?.closest("dialog")?.close();
  function place(pin?: Pin): void {
    placing.value = false;
    if (!pin) return;
    uncover();
    review.comment([{ ...spot, pin }]);
  }

  return (
    <div ref={board} class="pin-board" data-review-ui>
      {notes.map((note) => {
        const point = pointOf(note.spot.pin as Pin);
        return point && <Marker key={note.key} note={note} style={at(point)} onOpen={uncover} />;
      })}
      {placing.value && <Sheet review={review} name={name} ground={ground} onDone={place} />}
    </div>
  );
}

function isOn(board: Spot, { pin, path, side, repeat, line, trail = [] }: Spot): boolean {
  if (!pin || !same(trail, board.trail ?? [])) return false;
  // The server names the file of a text, which has only one. It is a diff that has sides.
  return board.side
    ? path === board.path && side === board.side && repeat === board.repeat
    : line === board.line;
}

/** Keeps track of the pins that hold on to a part of the drawing. */
function useFollowed(review: SurfaceReview, ground: Ground | undefined, notes: Note[]) {
  const [positions, setPositions] = useState<ReadonlyMap<string, Position>>(new Map());
  // A thread that is reported lost has no place any more, and must still be looked for.
  const [traced] = useState(() => new Map<string, string>());
  for (const { thread, spot } of notes)
    if (thread && !thread.pending && spot.pin?.trace) traced.set(thread.id, spot.pin.trace);
  const lost = [...traced].flatMap(([id, trace]) => (positions.get(trace) === "lost" ? id : []));
  for (const id of traced.keys()) {
    const thread = review.threads.peek().find((thread) => thread.id === id);
    if (!thread || !(thread.outdated || lost.includes(id) || notes.some((note) => note.thread === thread)))
      traced.delete(id);
  }

  const traces = [
    ...new Set([...traced.values(), ...notes.flatMap(({ spot }) => spot.pin?.trace ?? [])]),
  ].sort();
  useLayoutEffect(() => {
    if (traces.length === 0) return;
    return ground?.follow(traces, (all) =>
      setPositions(new Map(traces.map((trace, i) => [trace, all[i] ?? "hidden"]))),
    );
  }, [ground, traces.join()]);

  function pointOf(pin: Pin): Point | undefined {
    const position = pin.trace ? positions.get(pin.trace) : pin;
    return typeof position === "object" ? position : undefined;
  }
  return { pointOf, lost };
}
