// Html often gives a box a background and leaves its text to the theme, which may then be of the same tone.

import { type ColorMode, tokens } from "../theme/tokens";
import { toneOf } from "../theme/tone";

const MARK = "data-easel-on";
const MODES: ColorMode[] = ["light", "dark"];
const TEXT = ["--text-color-default", "--text-color-muted"];
/** How many elements are looked at for one change. */
const MOST = 5000;

/** Rules that give a marked box the theme's text for its tone. In Easel's layer, they lose to any colour of the html's. */
export const LEGIBLE_RULES = MODES.map((mode) => {
  const variables = TEXT.map((name) => `${name}:${tokens[mode][name]}`).join(";");
  return `[${MARK}=${mode}]{${variables};color:var(--text-color-default)}`;
}).join("");

/** Marks each box in an element whose background is of the tone that the theme's text has there. */
export function markBackgrounds(within: Element): void {
  for (const element of [within, ...within.querySelectorAll("*")].slice(0, MOST)) {
    if (!element.firstChild && !element.matches("input, textarea")) continue;
    element.removeAttribute(MARK);
    const style = getComputedStyle(element);
    const firstStop = /\b(?:rgba?|oklch|oklab|color)\([^()]*\)/.exec(style.backgroundImage)?.[0];
    const tone = toneOf(firstStop ?? style.backgroundColor);
    const clashes =
      tone === toneOf(style.color) && tone === toneOf(style.getPropertyValue("--text-color-default"));
    if (tone && clashes && style.backgroundClip !== "text") element.setAttribute(MARK, tone);
  }
}

/** Marks the document's boxes, and those that come or are restyled later. */
export function keepLegible(): void {
  const changed = new Set<Element>();
  function markChanged(): void {
    for (const element of changed) if (element.isConnected) markBackgrounds(element);
    changed.clear();
  }
  new MutationObserver((records) => {
    const idle = changed.size === 0;
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "attributes" ? [target] : addedNodes)
        if (node instanceof Element) changed.add(node);
    }
    // An animation restyles on every frame, and need not be followed so closely.
    if (idle && changed.size > 0) setTimeout(markChanged, 100);
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["class", "style"] });
  markBackgrounds(document.documentElement);
}
