// How the page tells a canvas its colour mode. The first mode rides in the URL's fragment, which the
// script can read before the first paint and which never reaches the extension's server. Changes come
// as messages, since a stream would take one of the six connections that an origin gets.

import type { ColorMode } from "../theme/tokens";

const MARK = /^#easel-theme=(light|dark)(?:&|$)/;

export const MESSAGE_TYPE = "easel:theme";

export interface ThemeMessage {
  type: typeof MESSAGE_TYPE;
  mode: ColorMode;
}

export function asMode(value: unknown): ColorMode | undefined {
  return value === "light" || value === "dark" ? value : undefined;
}

/** Puts the mode ahead of the canvas's own fragment. Both are as `URL.hash` gives them. */
export function markHash(hash: string, mode: ColorMode): string {
  return `#easel-theme=${mode}${hash && `&${hash.slice(1)}`}`;
}

/** Undoes {@link markHash}. */
export function unmarkHash(marked: string): { hash: string; mode: ColorMode | undefined } {
  const rest = marked.replace(MARK, "#");
  return { hash: rest === "#" ? "" : rest, mode: asMode(MARK.exec(marked)?.[1]) };
}
