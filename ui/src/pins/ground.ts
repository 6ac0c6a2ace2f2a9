// What a board needs to know about the drawing under it. Points and areas are shares of the board, from 0 to 1.

import type { Pin } from "../wire";

export interface Point {
  x: number;
  y: number;
}

export interface Area extends Point {
  width: number;
  height: number;
}

/** A pin that could be placed, where it would be drawn, and what it would hold on to. */
export interface Aim {
  pin: Pin;
  point: Point;
  area?: Area;
  /** Whether the wheel scrolls the drawing there, and not the page. */
  scrolls?: boolean;
}

/** What is hidden is still there, but not in view. What is lost makes its thread outdated. */
export type Position = Point | "hidden" | "lost";

/** A drawing with parts that pins follow. */
export interface Ground {
  aim(point: Point): Aim | Promise<Aim>;
  /** The part after or before the last that was aimed at, or `afresh` the first or last of all. */
  step(by: 1 | -1, afresh: boolean): Aim | undefined | Promise<Aim | undefined>;
  /** Tells the position of each trace, in their order, now and whenever one changes. It may return a way to stop. */
  follow(traces: string[], tell: (positions: Position[]) => void): (() => void) | undefined;
  /** Only for one that scrolls. The distances are in pixels. */
  scroll?(point: Point, left: number, top: number): void;
  reveal?(trace: string): void;
}

/** A pin that holds on to nothing. */
export const bare = (point: Point): Aim => ({ pin: point, point });

export const clamp = (share: number) => Math.min(Math.max(share || 0, 0), 1);

export const pointIn = ({ x, y, width, height }: Area, share: Point): Point => ({
  x: x + share.x * width,
  y: y + share.y * height,
});

export const shareOf = ({ x, y, width, height }: Area, point: Point): Point => ({
  x: clamp((point.x - x) / width),
  y: clamp((point.y - y) / height),
});

export const areaIn = (outer: Area, { x, y, width, height }: Area): Area => ({
  x: (x - outer.x) / outer.width,
  y: (y - outer.y) / outer.height,
  width: width / outer.width,
  height: height / outer.height,
});

export const MIDDLE: Point = { x: 0.5, y: 0.5 };

/** Undefined for text that is not JSON. */
export function parseTrace<T>(trace: string): T | undefined {
  try {
    return JSON.parse(trace) ?? undefined;
  } catch {
    return undefined;
  }
}
