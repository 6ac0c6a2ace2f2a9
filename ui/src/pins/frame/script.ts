// Runs in a frame, and tells the page which element is at a point and where pinned elements are. It adds nothing to
// the document, and watches it only while it has pins.

import {
  type Aim,
  type Area,
  areaIn,
  MIDDLE,
  type Point,
  type Position,
  parseTrace,
  pointIn,
  shareOf,
} from "../ground";
import { PINS, type PinReport, type PinRequest } from "./protocol";
import { type Clue, cluesOf, descriptionOf, find, pathOf, textOf } from "./trace";

/** How long positions may lag behind a scroll, and behind a change to the document, which takes a search. */
const [MOVED_MS, CHANGED_MS] = [10, 80];

const CONTROL = "button, a[href], select, summary, [role=button], [role=tab]";
const WORDLESS = "input, textarea, img, svg, canvas, video, progress, meter";

/** What the frame shows now. */
interface Showing {
  version: string;
  /** Which page of a site it is. A pin on another is hidden. */
  route?: string;
}

interface Trace extends Showing {
  /** It holds only in that version. */
  exact: Clue;
  clues: Clue[];
  /** Where the pin is in the element. */
  within: Point;
}

const viewport = (): Area => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

function elementAt({ x, y }: Point): Element | null {
  return document.elementFromPoint(Math.min(x, innerWidth - 1), Math.min(y, innerHeight - 1));
}

function aimAt(element: Element, point: Point, { version, route }: Showing): Aim {
  const { scrollWidth: width, scrollHeight: height } = document.documentElement;
  const rect = element.getBoundingClientRect();
  // The whole page has no text of its own, and a pin on it keeps its place only while the page is the same.
  const text = element.contains(document.body) ? undefined : textOf(element);
  const trace: Trace = {
    version,
    route,
    exact: { is: pathOf(element), text },
    clues: cluesOf(element),
    within: shareOf(rect, point),
  };
  return {
    pin: {
      ...shareOf({ x: -scrollX, y: -scrollY, width, height }, point),
      element: descriptionOf(element, text, trace.clues),
      route,
      trace: JSON.stringify(trace),
    },
    point: shareOf(viewport(), point),
    area: areaIn(viewport(), rect),
    scrolls: !!scrollerOf(element),
  };
}

/** The elements that the keys stop at: those with words of their own, controls and pictures. */
function stops(): Element[] {
  return [...document.body.querySelectorAll("*")].filter((element) => {
    const hasWords = () =>
      [...element.childNodes].some((node) => node instanceof Text && /\S/.test(node.data));
    if (
      element.parentElement?.closest(CONTROL) ||
      !(element.matches(`${CONTROL}, ${WORDLESS}`) || hasWords())
    )
      return false;
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1 && getComputedStyle(element).visibility === "visible";
  });
}

function elementOf(trace: Trace | undefined, { version, route }: Showing): Element | "hidden" | "lost" {
  if (!trace) return "lost";
  if (trace.route !== route) return "hidden";
  return trace.version === version
    ? (find([...trace.clues, trace.exact]) ?? "hidden")
    : (find(trace.clues) ?? "lost");
}

function positionOf(element: Element, within: Point): Position {
  const rect = element.getBoundingClientRect();
  const point = pointIn(rect, within);
  const inView = point.x >= 0 && point.y >= 0 && point.x <= innerWidth && point.y <= innerHeight;
  // It may be scrolled out of a list, or lie under a dialog.
  const isBare = (point: Point) => element.contains(elementAt(point));
  return inView && (isBare(point) || isBare(pointIn(rect, MIDDLE))) ? shareOf(viewport(), point) : "hidden";
}

/** The innermost element around another that has something to scroll to. */
function scrollerOf(element: Element | null): Element | undefined {
  if (!element) return undefined;
  const overflows =
    element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
  const may = element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflow);
  return overflows && may ? element : scrollerOf(element.parentElement);
}

/** Tells where some elements are, whenever that changes. Returns a function that stops. */
function follow(
  traces: (Trace | undefined)[],
  showing: () => Showing,
  tell: (positions: Position[]) => void,
) {
  let found: ReturnType<typeof elementOf>[] | undefined;
  let told = "";
  let timer = 0;
  function look(): void {
    timer = 0;
    found ??= traces.map((trace) => elementOf(trace, showing()));
    const positions = found.map((one, i) =>
      typeof one === "string" ? one : positionOf(one, traces[i]?.within ?? MIDDLE),
    );
    if (told !== JSON.stringify(positions)) tell(positions);
    told = JSON.stringify(positions);
  }
  const moved = () => {
    timer ||= setTimeout(look, found ? MOVED_MS : CHANGED_MS);
  };
  const changed = () => {
    found = undefined;
    moved();
  };
  const mutations = new MutationObserver(changed);
  const sizes = new ResizeObserver(moved);
  const listening = new AbortController();
  mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  sizes.observe(document.documentElement);
  addEventListener("popstate", changed, listening);
  for (const type of [
    "scroll",
    "resize",
    "transitionend",
    "animationend",
    "change",
    "pointerover",
    "focusin",
  ])
    addEventListener(type, moved, { capture: true, passive: true, signal: listening.signal });
  look();
  return () => {
    clearTimeout(timer);
    mutations.disconnect();
    sizes.disconnect();
    listening.abort();
  };
}

/** Answers the window that holds this one. `origin` is that window's, or "*" if it has none. `route` is for a site of several pages. */
export function servePins(holder: Window, origin: string, route?: () => string): void {
  const tell = (report: PinReport) => holder.postMessage(report, origin);
  let aimed: Element | undefined;
  let stop: (() => void) | undefined;

  function step(by: 1 | -1): Element | undefined {
    const all = stops();
    const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    if (by < 0) all.reverse();
    return all.find((element) => aimed && aimed.compareDocumentPosition(element) & side) ?? all[0];
  }

  function obey(request: PinRequest): void {
    const { id, version } = request;
    const showing = () => ({ version, route: route?.() });
    const answer = (element: Element | null | undefined, point: () => Point) => {
      aimed = element ?? undefined;
      tell({ type: PINS, report: "aim", id, aim: aimed && aimAt(aimed, point(), showing()) });
    };
    switch (request.order) {
      case "aim": {
        const point = pointIn(viewport(), request.point);
        const element = elementAt(point);
        answer(element?.closest(CONTROL) ?? element, () => point);
        break;
      }
      case "step": {
        if (request.afresh) aimed = undefined;
        const element = step(request.by);
        element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
        answer(element, () => pointIn((element as Element).getBoundingClientRect(), MIDDLE));
        break;
      }
      case "follow":
        stop?.();
        stop = undefined;
        // What has yet to load would seem lost. The page asks again when it is told that this is ready.
        if (request.traces.length > 0 && document.readyState === "complete")
          stop = follow(request.traces.map(parseTrace<Trace>), showing, (positions) =>
            tell({ type: PINS, report: "positions", id, positions }),
          );
        break;
      case "scroll":
        scrollerOf(elementAt(pointIn(viewport(), request.point)))?.scrollBy({
          left: request.left,
          top: request.top,
          behavior: "instant",
        });
        break;
      case "reveal": {
        const trace = parseTrace<Trace>(request.trace);
        if (route && trace?.route?.startsWith("/") && trace.route !== route())
          location.assign(location.origin + trace.route);
        const element = elementOf(trace, showing());
        if (typeof element !== "string") element.scrollIntoView({ block: "nearest", inline: "nearest" });
      }
    }
  }

  addEventListener("message", ({ source, origin: from, data }) => {
    if (source === holder && (origin === "*" || from === origin) && data?.type === PINS) obey(data);
  });
  addEventListener("load", () => tell({ type: PINS, report: "ready" }));
}
