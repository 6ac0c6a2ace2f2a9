// A diagram is inline SVG, so that its text can be found, selected and read aloud. The page's policy already
// keeps it from running or loading anything; this keeps it from trying.

import type { ColorMode } from "../theme/tokens";
import { toneOf } from "../theme/tone";

const ACTIVE = "script, style, foreignObject, iframe, animate, set";
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const OWN_RESOURCE = /^(#|data:image\/)/i;

/** Returns the drawing as an element that only draws, and fills its parent's width. */
export function inertSvg(markup: string, name: string): Element {
  // The policy refuses style attributes, even while parsing, but not styles that a script sets.
  const renamed = markup.replace(/<\w[^>]*>/g, (tag) => tag.replace(' style="', ' data-style="'));
  const parsed = new DOMParser().parseFromString(
    renamed.replace(/<style\b.*?<\/style>/gs, ""),
    "image/svg+xml",
  );
  for (const element of parsed.querySelectorAll(ACTIVE)) element.remove();
  for (const element of parsed.querySelectorAll<SVGElement>("*")) {
    const link = element.localName === "a";
    for (const { name, localName, value } of [...element.attributes]) {
      const refused = localName === "href" && !(link ? SAFE_LINK : OWN_RESOURCE).test(value);
      if (refused || name.startsWith("on") || /url\(\s*["']?[^#\s"']/i.test(value))
        element.removeAttribute(name);
    }
    if (link) {
      element.setAttribute("target", "_blank");
      element.setAttribute("rel", "noopener noreferrer");
    }
    element.style.cssText = element.dataset.style ?? "";
  }
  const svg = parsed.documentElement;
  Object.assign(svg.style, {
    display: "block",
    width: "100%",
    maxWidth: "none",
    height: "auto",
    background: "none",
  });
  // As an image it would hide its labels from a screen reader.
  svg.setAttribute("role", "graphics-document");
  svg.setAttribute("aria-label", name);
  return svg;
}

/** A sequence diagram's `rect` and `box` lie behind the theme's text. One of that text's own tone becomes a tint. */
export function fadeBackdrops(svg: Element, mode: ColorMode): void {
  for (const backdrop of svg.querySelectorAll("rect.rect[fill]:not([fill^='var('])")) {
    const tone = toneOf(backdrop.getAttribute("fill") as string);
    if (tone && tone !== mode) backdrop.setAttribute("fill-opacity", "0.16");
  }
}
