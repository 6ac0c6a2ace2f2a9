// The page's side of a canvas frame. To show a canvas at `url`, which is its proxy's address:
//
//   <iframe key={reloads} src={src} sandbox={FRAME_SANDBOX} allow={FRAME_ALLOW} title={title} />
//
// - Work out `src = frameUrl(url, colorMode.peek())` once for each frame, not at each change of mode.
// - To reload, make a new frame. A `src` that differs only in its fragment does not load again.
// - Call `postTheme(frame, mode)` when the mode changes, and on "load" for a change during loading.
// - Give it referrerpolicy="origin", by which the proxy knows the page.

import type { ColorMode } from "../theme/tokens";
import { MESSAGE_TYPE, markHash, type ThemeMessage } from "./protocol";

/** What canvases use. The origin that they keep is the proxy's, and they cannot navigate the page. */
export const FRAME_SANDBOX =
  "allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox allow-downloads allow-pointer-lock";

/** Features that are off in a frame of another origin. The browser still asks before camera and microphone. */
export const FRAME_ALLOW = "clipboard-write; fullscreen; autoplay; camera; microphone";

/** Returns the address at which a canvas starts in this mode. The canvas itself sees only `url`. */
export function frameUrl(url: string, mode: ColorMode): string {
  const marked = new URL(url);
  marked.hash = markHash(marked.hash, mode);
  return marked.href;
}

/** Switches a canvas to this mode. */
export function postTheme(frame: HTMLIFrameElement, mode: ColorMode): void {
  frame.style.colorScheme = mode; // what prefers-color-scheme answers inside the frame
  // The mode is no secret, and a frame that is still loading does not have its origin yet.
  frame.contentWindow?.postMessage({ type: MESSAGE_TYPE, mode } satisfies ThemeMessage, "*");
}
