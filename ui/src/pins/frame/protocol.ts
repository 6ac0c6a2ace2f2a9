// What the page and the script in a frame say to each other about pins. The frame's own scripts can forge any report,
// so the page checks each, and places a pin only at the user's click or key.

import type { Aim, Point, Position } from "../ground";

export const PINS = "easel:pins";

/** `id` comes back in the reports that answer it. `version` is that of the frame's content. */
export type PinRequest = { type: typeof PINS; id: number; version: string } & Order;

export type Order =
  | { order: "aim"; point: Point }
  | { order: "step"; by: 1 | -1; afresh: boolean }
  /** It replaces the one before, and is answered whenever a position changes. */
  | { order: "follow"; traces: string[] }
  | { order: "scroll"; point: Point; left: number; top: number }
  | { order: "reveal"; trace: string };

export type PinReport = { type: typeof PINS } & (
  | { report: "aim"; id: number; aim?: Aim }
  | { report: "positions"; id: number; positions: Position[] }
  /** A document has loaded, and knows of no pins. */
  | { report: "ready" }
);

export const REPORTS: readonly unknown[] = ["aim", "positions", "ready"] satisfies PinReport["report"][];
