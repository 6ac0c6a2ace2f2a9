// The script of guest.html, which turns into the document that the relay sends, and keeps its origin and its policy.

import type { Fill, GuestReport } from "./messages";

addEventListener("message", ({ source, data }: MessageEvent<Fill>) => {
  if (source !== parent || data.type !== "easel:fill") return;
  // The text holds the proof, so it can be taken only once.
  Object.assign(window, { take: () => Reflect.deleteProperty(window, "take") && data.text });
  // What such an address returns is parsed as a file would be. With document.write, errors would have no line numbers.
  location.replace("javascript:take()");
});
parent.postMessage({ type: "easel:blank" } satisfies GuestReport, "*");
