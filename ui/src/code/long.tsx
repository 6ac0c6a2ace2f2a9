import type { ComponentChildren } from "preact";

/** Whole lines, or part of a line that is longer than all this. */
const PIECE = /[\s\S]{1,10000}$|[\s\S]{0,10000}\n|[\s\S]{1,10000}[\udc00-\udfff]?/g;

/** Plain text of any length. Long text comes in pieces, of which the browser lays out only those in view. */
export function inPieces(text: string): ComponentChildren {
  if (text.length <= 100_000) return text;
  return text.match(PIECE)?.map((piece) => (
    <span class="text-piece" style={{ "--lines": piece.split("\n").length - 1 || 1 }}>
      {piece}
    </span>
  ));
}
