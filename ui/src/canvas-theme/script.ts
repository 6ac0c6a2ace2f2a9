// The script that the proxy puts first in a canvas's document. It mirrors the theme there, and otherwise
// stays out of sight: the canvas sees neither its element, nor its messages, nor its part of the URL.

import { partitionCookies } from "../frames/cookies";
import { slot } from "../storage";
import type { ColorMode } from "../theme/tokens";
import { asMode, MESSAGE_TYPE, unmarkHash } from "./protocol";
import { canvasTokens } from "./tokens";

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** Carries the host's mode to the canvas's next page. */
const saved = slot<ColorMode>("localStorage", "theme");
/** Carries it over a reload, even if the canvas has cleared its localStorage. */
const kept = slot<ColorMode>("sessionStorage", "theme");

/** The mode that the host last gave. Without one, the system's applies. */
let told: ColorMode | undefined;

/** Whether the canvas takes its text colour from the theme, and leaves its color-scheme to us. */
let followsTheme = false;

function currentMode(): ColorMode {
  return told ?? (prefersDark.matches ? "dark" : "light");
}

function apply(): void {
  const mode = currentMode();
  // A policy can block a style element, but not the CSSOM. Set this way, our variables also beat those
  // of the same name in the canvas's :root rule, so that its light values never mix with our dark ones.
  for (const [name, value] of Object.entries(canvasTokens(mode))) root.style.setProperty(name, value);
  if (followsTheme) root.style.colorScheme = mode;
  for (const element of document.body ? [root, document.body] : [root]) {
    Object.assign(element.dataset, {
      colorMode: mode,
      lightTheme: "light",
      darkTheme: "dark",
      themeSource: "easel",
      themeTone: mode,
      visualMode: "default",
    });
    element.classList.add("pointer-on-hover");
  }
}

/**
 * Gives a canvas that uses the theme a backdrop, controls and scroll bars to match. One that does not
 * keeps the browser's light defaults, or its default text would turn white on its own white background.
 */
function matchColorScheme(): void {
  if (followsTheme || !document.body || getComputedStyle(root).colorScheme !== "normal") return;
  const { style } = document.createElement("span");
  style.color = root.style.getPropertyValue("--text-color-default"); // read back in the computed form
  followsTheme = getComputedStyle(document.body).color === style.color;
  if (followsTheme) apply();
}

function tell(mode: ColorMode): void {
  told = mode;
  if (saved.read() !== mode) saved.write(mode);
  kept.write(mode);
  apply();
}

function start(): void {
  const { hash, mode } = unmarkHash(location.hash);
  if (mode) {
    history.replaceState(history.state, "", location.href.replace(/#.*/, "") + hash);
    tell(mode);
  } else {
    told = asMode(saved.read() ?? kept.read());
    apply();
  }

  // The observer runs before the body's first script, and the animation frame before its first paint.
  const awaitingBody = new MutationObserver(() => {
    if (!document.body) return;
    awaitingBody.disconnect();
    apply();
    requestAnimationFrame(matchColorScheme);
  });
  awaitingBody.observe(root, { childList: true });
  addEventListener("load", matchColorScheme);

  addEventListener("message", (event) => {
    const mode = event.source === parent && event.data?.type === MESSAGE_TYPE && asMode(event.data.mode);
    if (!mode) return;
    event.stopImmediatePropagation();
    tell(mode);
  });
  prefersDark.addEventListener("change", apply);
}

document.currentScript?.remove();
partitionCookies();
// What a canvas frames, such as a preview of the user's own app, is not the canvas.
if (frameElement === null && origin !== "null") start();
