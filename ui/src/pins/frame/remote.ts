// The page's end of the script in a frame.

import { type Aim, type Area, bare, clamp, type Ground, type Point, type Position } from "../ground";
import { type Order, PINS, type PinReport, type PinRequest } from "./protocol";

/** After this long without an answer, a pin is only a point. */
const PATIENCE_MS = 3000;
const MAX_ELEMENT_LENGTH = 400;
const MAX_TRACE_LENGTH = 8000;

interface Options {
  /** While it stays the same, an element that is missing is taken to be hidden, and not gone. */
  version: string;
  /** The frame's, or "*" for one that is sandboxed. */
  origin: string;
}

/** The ground of the frame in an element. The frame may be missing at first, or be replaced. */
export function groundOfFrame(holder: HTMLElement, { version, origin }: Options): Ground {
  const frame = () => holder.querySelector("iframe")?.contentWindow;
  // Another ground's late answers must not be taken for this one's.
  const newId = Math.random;

  function post(order: Order, id = 0): void {
    frame()?.postMessage({ type: PINS, id, version, ...order } satisfies PinRequest, origin);
  }
  function listen(signal: AbortSignal, hear: (report: PinReport) => void): void {
    const listener = ({ source, origin: from, data }: MessageEvent) => {
      if (source && source === frame() && (origin === "*" || from === origin) && data?.type === PINS)
        hear(data);
    };
    addEventListener("message", listener, { signal });
  }
  function ask(order: Order): Promise<Aim | undefined> {
    return new Promise((done) => {
      const [id, signal] = [newId(), AbortSignal.timeout(PATIENCE_MS)];
      signal.onabort = () => done(undefined);
      listen(signal, (told) => told.report === "aim" && told.id === id && done(checkedAim(told.aim)));
      post(order, id);
    });
  }

  return {
    aim: async (point) => (await ask({ order: "aim", point })) ?? bare(point),
    step: (by, afresh) => ask({ order: "step", by, afresh }),
    follow(traces, tell) {
      const [id, listening] = [newId(), new AbortController()];
      listen(listening.signal, (told) => {
        if (told.report === "ready") post({ order: "follow", traces }, id);
        else if (told.report === "positions" && told.id === id)
          tell(traces.map((_, i) => checkedPosition(told.positions?.[i])));
      });
      post({ order: "follow", traces }, id);
      return () => {
        listening.abort();
        post({ order: "follow", traces: [] });
      };
    },
    scroll: (point, left, top) => post({ order: "scroll", point, left, top }),
    reveal: (trace) => post({ order: "reveal", trace }),
  };
}

const number = (value: unknown) => (Number.isFinite(value) ? (value as number) : 0);
const checkedPoint = (point?: Point): Point => ({ x: clamp(number(point?.x)), y: clamp(number(point?.y)) });

function checkedPosition(position?: Position): Position {
  if (position === "lost") return position;
  return position && typeof position === "object" ? checkedPoint(position) : "hidden";
}

function checkedArea({ x, y, width, height }: Area): Area {
  return { x: number(x), y: number(y), width: number(width), height: number(height) };
}

function checkedAim(aim?: Aim): Aim | undefined {
  const { element, trace, route } = aim?.pin ?? {};
  if (!aim || typeof element !== "string" || typeof trace !== "string" || trace.length > MAX_TRACE_LENGTH)
    return undefined;
  return {
    pin: {
      ...checkedPoint(aim.pin),
      element: element.slice(0, MAX_ELEMENT_LENGTH),
      trace,
      route: typeof route === "string" ? route.slice(0, MAX_ELEMENT_LENGTH) : undefined,
    },
    point: checkedPoint(aim.point),
    area: aim.area ? checkedArea(aim.area) : undefined,
    scrolls: aim.scrolls === true,
  };
}
