// The ground of a drawing that the page makes itself, and whose parts it can therefore list.

import {
  type Aim,
  type Area,
  bare,
  type Ground,
  MIDDLE,
  type Point,
  parseTrace,
  pointIn,
  shareOf,
} from "./ground";

export interface Part {
  /** What stays the same through a redraw. A pin follows a part only while no other has its id. */
  id: string;
  /** Names it to the user and the agent. */
  name(): string;
  /** It has no size while the drawing is not laid out. */
  area(): Area;
}

interface Drawing {
  /** In reading order. */
  parts: Part[];
  /** The part that a pin at a point is about. */
  at(point: Point): Part | undefined;
  /** Whether parts may be missing only because of how the user is looking at it. */
  partial?: boolean;
  /** Parts move when its size changes. */
  element: Element;
}

type Trace = [id: string, within: Point];

export function groundOfParts({ parts, at, partial, element }: Drawing): Ground {
  const withId = (id: string) => parts.filter((part) => part.id === id);
  let last = -1;

  function aimAt(part: Part, wanted?: Point): Aim {
    last = parts.indexOf(part);
    const area = part.area();
    const within = wanted ? shareOf(area, wanted) : MIDDLE;
    const point = pointIn(area, within);
    const trace =
      withId(part.id).length === 1 ? JSON.stringify([part.id, within] satisfies Trace) : undefined;
    return { pin: { ...point, element: part.name(), trace }, point, area };
  }

  function positionOf(trace: string) {
    const [id = "", within = MIDDLE] = parseTrace<Trace>(trace) ?? [];
    const [part, twin] = withId(id);
    if (!part || twin) return partial ? "hidden" : "lost";
    const point = pointIn(part.area(), within);
    return Number.isFinite(point.x + point.y) ? point : "hidden";
  }

  return {
    aim(point) {
      const part = at(point);
      return part ? aimAt(part, point) : bare(point);
    },
    step(by, afresh) {
      if (afresh) last = -1;
      const part = parts.at(last < 0 && by < 0 ? -1 : (last + by) % parts.length);
      return part && aimAt(part);
    },
    follow(traces, tell) {
      const observer = new ResizeObserver(() => tell(traces.map(positionOf)));
      observer.observe(element);
      tell(traces.map(positionOf));
      return () => observer.disconnect();
    },
  };
}
