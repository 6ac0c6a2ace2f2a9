// Runs in the agent's document, ahead of its html. The agent's script could undo whatever this does, and
// forge whatever it says, except that the user began a gesture.

import { partitionCookies } from "../frames/cookies";
import { reportGestures } from "../frames/gesture";
import { isSecondPress } from "../once";
import { servePins } from "../pins/frame/script";
import { fitToContent, isLaidOut } from "./fit";
import { keepLegible, LEGIBLE_RULES, markBackgrounds } from "./legible";
import type { GuestReport, Look } from "./messages";

// Taken now: a script's `var parent` would replace the global.
const relay = parent;
const root = document.documentElement;
// Adopted, so that it outlasts a script that rewrites the head.
const theme = new CSSStyleSheet();

function tell(report: GuestReport): void {
  relay.postMessage(report, "*");
}

function problem(text: string): void {
  tell({ type: "easel:problem", text });
}

function wear({ mode, variables, fixed }: Look): void {
  // A scrollbar that comes and goes while the height settles would change the layout being measured.
  const scrollbar = fixed ? "" : ":root:not([data-easel-scrolls]){scrollbar-width:none}";
  theme.replaceSync(`@layer easel{:root{color-scheme:${mode};${variables}}${scrollbar}${LEGIBLE_RULES}}`);
  root.dataset.colorMode = mode;
}

function reportFaults(): void {
  addEventListener("error", ({ message, lineno, filename }) => {
    if (message.startsWith("ResizeObserver loop")) return;
    // A script from a file goes by that file's name.
    const file = /^[^:/]+$/.test(filename) ? ` of ${filename}` : "";
    const line = lineno && (file || filename === location.href) ? ` at line ${lineno}${file}` : "";
    problem(`Script error${line}: ${message}`);
  });
  addEventListener("unhandledrejection", ({ reason }) => {
    problem(`Unhandled promise rejection: ${reason?.message ?? reason}`);
  });
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) => {
    const kind = effectiveDirective.split("-")[0];
    const forbidden = /^(?:form|frame|base|object|worker|manifest)$/.test(kind ?? "");
    if (!forbidden && /^https?:/.test(blockedURI))
      tell({ type: "easel:blocked", origin: new URL(blockedURI).origin });
    const advice = forbidden
      ? "The sandbox does not allow this."
      : "The html has no network but the hosts that the user allows: inline scripts, styles and data, and use data: URLs for images.";
    problem(`Blocked a load (${kind}) of ${blockedURI.slice(0, 200) || "another page"}. ${advice}`);
  });
  for (const dialog of ["alert", "confirm", "prompt"]) {
    Object.assign(window, {
      [dialog]: () => problem(`${dialog}() shows nothing in the sandbox. Put the message in the document.`),
    });
  }
}

/** Following a link would replace the html with an error page. */
function followLink(event: MouseEvent): void {
  const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href]"));
  const href = (link as Element | undefined)?.getAttribute("href")?.trim();
  if (href === undefined || event.defaultPrevented || /^javascript:/i.test(href)) return;
  event.preventDefault();
  if (href.startsWith("#")) location.hash = href;
  else if (/^https?:\/\//i.test(href)) tell({ type: "easel:link", url: href });
  else problem(`The user clicked a link to "${href.slice(0, 80)}". Only #fragments and http(s) links work.`);
}

/** A frame that a redraw moves is without layout for a moment, and the browser then drops its focus. */
async function keepFocus({ target }: FocusEvent): Promise<void> {
  if (isLaidOut() || !(target instanceof HTMLElement)) return;
  do await new Promise(requestAnimationFrame);
  while (!isLaidOut() && document.hasFocus());
  if (document.hasFocus() && document.activeElement === document.body) target.focus({ preventScroll: true });
}

/** Tells whether a press repeats the last one, as a double press on one of the page's own buttons would. */
function reportPress(event: MouseEvent | KeyboardEvent): void {
  const { key, repeat } = event as Partial<KeyboardEvent>;
  const presses = key === undefined || key === "Enter" || key === " ";
  tell({ type: "easel:press", repeat: (presses && isSecondPress(event)) || !!repeat });
}

/** Goes to where the user was in the html that this replaces, and tells where they go from there. */
function keepPlace(left: number, top: number): void {
  function report(): void {
    const selected = getSelection()?.type === "Range";
    tell({ type: "easel:reading", place: { left: scrollX, top: scrollY }, selected });
  }
  addEventListener("load", () => {
    if (left || top) {
      // What a script has yet to fill in was there before, and must not move the place on.
      root.style.overflowAnchor = "none";
      scrollTo({ left, top, behavior: "instant" });
    }
    addEventListener("scroll", report);
    document.addEventListener("selectionchange", report);
  });
}

const firstLook = document.querySelector("meta") as HTMLMetaElement;
wear(JSON.parse(decodeURIComponent(firstLook.content)));
const proof = firstLook.dataset.proof as string;
reportGestures(() => tell({ type: "easel:gesture", proof }));
keepPlace(Number(firstLook.dataset.left), Number(firstLook.dataset.top));
firstLook.remove();
document.adoptedStyleSheets.push(theme);
partitionCookies();
reportFaults();
servePins(relay, "*");

addEventListener("message", ({ source, data }) => {
  if (source !== relay || data?.type !== "easel:show") return;
  wear(data.look);
  markBackgrounds(root);
});
addEventListener("mousedown", reportPress, true);
addEventListener("keydown", reportPress, true);
addEventListener("focusout", keepFocus);
addEventListener("click", followLink);
// The html's own handlers have run by now, and there is nowhere to submit to.
addEventListener("submit", (event) => {
  if ((event.target as Element).getAttribute("method") !== "dialog") event.preventDefault();
});
addEventListener("DOMContentLoaded", keepLegible);
addEventListener("DOMContentLoaded", () => fitToContent((height) => tell({ type: "easel:height", height })));
// Rejections and blocked loads are announced in tasks of their own, which get a moment to run first.
addEventListener("load", () => setTimeout(() => tell({ type: "easel:loaded" }), 20));
