import katex from "katex";
import { fonts, rules } from "katex/dist/katex.min.css";

// The page's policy refuses a <style> and a font at a data: address, but neither of these.
const sheet = new CSSStyleSheet();
sheet.replaceSync(rules);
document.adoptedStyleSheets.push(sheet);
for (const { family, style, weight, base64 } of fonts) {
  const data = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  document.fonts.add(new FontFace(family, data, { style, weight }));
}

const LONGEST = 5000;
/** A few macros that call each other can make millions of symbols. */
const DEFINITION = /\\([egx]?def|(future)?let|(new|renew|provide)command)(?![a-z])/i;

/** Fills an element with a formula. It throws what is wrong with the formula. */
export function typeset(tex: string, element: HTMLElement, display: boolean): void {
  if (tex.length > LONGEST) throw new Error(`It is longer than ${LONGEST} characters.`);
  if (DEFINITION.test(tex)) throw new Error("A formula cannot define macros.");
  katex.render(tex, element, { displayMode: display, strict: "ignore", maxSize: 20 });
  // The source is no part of the text.
  element.querySelector("annotation")?.remove();
}
