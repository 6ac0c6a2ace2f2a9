// The script of frame.html: a trusted go-between, with the agent's html in a second sandbox inside it.
//
// The second frame buys two things. Where a frame may navigate is up to its parent's policy, so the html
// cannot leave for the network. And it can tell the user's gestures in the html from a script's (see frames/gesture.ts).
//
// The two never share an origin. Either neither has one, or the html is at NAME.localhost and this is under that name.

import { Gestures } from "../frames/gesture";
import { PINS, REPORTS } from "../pins/frame/protocol";
import { GUEST_PATH, MAX_HOSTS, MAX_MESSAGE_BYTES, RELAY_LABEL } from "../wire";
import { clampHeight, type Fill, type Look, type Place, type RelayReport, type Show } from "./messages";

/** The style and script that go in front of the html, on one line so that its line numbers hold. */
declare const PRELUDE: string;

const MAX_PROBLEMS = 10;
const MAX_PROBLEM_LENGTH = 500;
const MAX_RESTORES = 5;
/** Content that fills whatever it is given, such as `height: 100vh`, ends up this high. */
const FIRST_HEIGHT = 400;

const guestOrigin = origin === "null" ? undefined : origin.replace(RELAY_LABEL, "");
const proof = crypto.getRandomValues(new Uint32Array(4)).join("-");
const gestures = new Gestures();
const problems = new Set<string>();
const blocked = new Set<string>();
/** The latest report about pins of each kind, until they are passed on. */
const pinReports = new Map<unknown, unknown>();
// Apart, so that a script that floods cannot use up the user's clicks.
const mayAct = allowance(10, 500);
const mayActUnasked = allowance(3, 10_000);
const mayLink = allowance(5, 500);
let guest = document.createElement("iframe");
/** Whether the guest has been given its document, which holds the proof. */
let filled = false;
let look: Look;
let html = "";
let place: Place = { left: 0, top: 0 };
let selected = false;
let readingTimer = 0;
let height = FIRST_HEIGHT;
let resizeTimer = 0;
let loaded = false;
let restores = 0;
let repeating = false;
let lastAction = "";

/** Permits `burst` events at once, and one more for every `intervalMs` that passes. */
function allowance(burst: number, intervalMs: number): () => boolean {
  let spentUntil = 0;
  return () => {
    const now = performance.now();
    if (spentUntil - now > (burst - 1) * intervalMs) return false;
    spentUntil = Math.max(spentUntil, now) + intervalMs;
    return true;
  };
}

function checkFocus(): void {
  if (gestures.focusWasTaken()) tell({ type: "easel:focus-taken" });
}

function tell(report: RelayReport): void {
  parent.postMessage(report, "*");
}

function problem(text: string): void {
  if (problems.size >= MAX_PROBLEMS || problems.has(text)) return;
  problems.add(text);
  tell({ type: "easel:problem", text: text.slice(0, MAX_PROBLEM_LENGTH) });
}

function passLook(): void {
  guest.contentWindow?.postMessage({ type: "easel:show", look } satisfies Show, "*");
}

function show(message: Show): void {
  look = message.look;
  document.documentElement.style.colorScheme = look.mode;
  guest.style.height = look.fixed ? "100%" : `${height}px`;
  if (message.html === undefined) {
    passLook();
    return;
  }
  html = message.html;
  place = message.place ?? place;
  load();
}

/** Starts the html in a new frame, where nothing that it ran before can overhear the proof. */
function load(): void {
  guest.remove();
  const { height } = guest.style;
  guest = document.createElement("iframe");
  guest.title = "Content from the agent";
  guest.style.height = height;
  guest.sandbox = `allow-scripts allow-forms${guestOrigin ? " allow-same-origin" : ""}`;
  filled = !guestOrigin;
  if (guestOrigin) guest.src = guestOrigin + GUEST_PATH;
  else guest.srcdoc = guestText();
  document.body.append(guest);
}

function fill(): void {
  filled = true;
  guest.contentWindow?.postMessage(
    { type: "easel:fill", text: guestText() } satisfies Fill,
    guestOrigin as string,
  );
}

function guestText(): string {
  const firstLook = encodeURIComponent(JSON.stringify(look));
  return `<!doctype html><meta name="easel-look" content="${firstLook}" data-proof="${proof}" data-left="${place.left}" data-top="${place.top}">${PRELUDE}${html}`;
}

function resize(): void {
  resizeTimer = 0;
  if (!look.fixed) guest.style.height = `${height}px`;
  tell({ type: "easel:height", height });
}

function noteReading(data: Record<string, unknown>): void {
  const { left, top } = Object(data.place);
  if (!Number.isFinite(left) || !Number.isFinite(top)) return;
  place = { left, top };
  selected = data.selected === true;
  if (readingTimer) return;
  readingTimer = setTimeout(() => {
    readingTimer = 0;
    tell({ type: "easel:reading", place, selected });
  }, 50);
}

function notePins(data: Record<string, unknown>): void {
  if (!REPORTS.includes(data.report)) return;
  if (pinReports.size === 0)
    setTimeout(() => {
      for (const report of pinReports.values()) parent.postMessage(report, "*");
      pinReports.clear();
    }, 10);
  pinReports.set(data.report, data);
}

function act(action: unknown, value: unknown): void {
  if (typeof action !== "string" || !action) {
    problem('An a2ui:action was dropped: it needs a name, as in {type:"a2ui:action", action:"save"}.');
    return;
  }
  const active = gestures.userActed;
  try {
    const context = JSON.stringify(value ?? {});
    const gesture = gestures.spend();
    if (active && repeating && lastAction === action + context) return;
    lastAction = action + context;
    if (new Blob([lastAction]).size > MAX_MESSAGE_BYTES) throw new Error("its context is over 1 MiB");
    if (!(gesture ? mayAct : mayActUnasked)())
      throw new Error("too many at once; post one for each thing that the user does");
    tell({ type: "easel:action", action, context, gesture });
  } catch (error) {
    problem(`The action "${action.slice(0, 80)}" was dropped: ${(error as Error).message}`);
  }
}

function noteBlocked(from: unknown): void {
  if (typeof from !== "string" || from.length > 300 || blocked.has(from) || blocked.size >= MAX_HOSTS) return;
  blocked.add(from);
  tell({ type: "easel:blocked", origin: from });
}

function offerLink(url: unknown): void {
  if (typeof url !== "string" || !/^https?:\/\//i.test(url) || !URL.canParse(url)) return;
  if (gestures.userActed && mayLink()) tell({ type: "easel:link", url: new URL(url).href });
}

function hear(data: Record<string, unknown>): void {
  switch (data.type) {
    case "a2ui:action":
      act(data.action, data.context);
      break;
    case "easel:height":
      if (typeof data.height !== "number" || Number.isNaN(data.height)) break;
      height = clampHeight(data.height);
      if (!resizeTimer) resizeTimer = setTimeout(resize, 10);
      break;
    case "easel:reading":
      noteReading(data);
      break;
    case PINS:
      notePins(data);
      break;
    case "easel:problem":
      if (typeof data.text === "string") problem(data.text);
      break;
    case "easel:blank":
      if (filled) load();
      else fill();
      break;
    case "easel:blocked":
      noteBlocked(data.origin);
      break;
    case "easel:link":
      offerLink(data.url);
      break;
    case "easel:gesture":
      if (data.proof === proof) gestures.began();
      break;
    case "easel:press":
      repeating = data.repeat === true;
      break;
    case "easel:loaded":
      // The look may have changed while the guest was too young to hear of it.
      passLook();
      if (!loaded) tell({ type: "easel:loaded" });
      loaded = true;
      break;
    default:
      if (data.action) problem('A message to window.parent was ignored: an action needs type:"a2ui:action".');
  }
}

addEventListener("message", ({ source, data }) => {
  if (source === parent && data.type === "easel:focused") checkFocus();
  else if (source === parent && data.type === PINS) guest.contentWindow?.postMessage(data, "*");
  else if (source === parent) show(data);
  else if (source === guest.contentWindow && data) hear(data);
});
// A refused navigation leaves the browser's error page in the guest's place.
addEventListener("securitypolicyviolation", () => {
  problem("The html tried to go to another page, which is blocked. Change the document in place.");
  if (gestures.userActed && restores++ < MAX_RESTORES) load();
});
tell({ type: "easel:ready" });
