// Three documents take part. The page holds the relay, and the relay holds the guest: the agent's
// html with guest.ts in front of it. Each believes only messages from the window that it expects.

import type { ColorMode } from "../theme/tokens";

export interface Look {
  mode: ColorMode;
  /** The theme's tokens, as CSS declarations. */
  variables: string;
  /** Whether the agent chose the height. If not, the frame follows its content. */
  fixed: boolean;
}

/** From the page to the relay, which passes the look on. The html comes once. */
export interface Show {
  type: "easel:show";
  look: Look;
  html?: string;
  /** Where the html that this replaces was scrolled to. */
  place?: Place;
}

export interface Place {
  left: number;
  top: number;
}

/** From the page to the relay: the focus has left a field for this frame. */
export interface FocusCheck {
  type: "easel:focused";
}

/** From the relay to a guest that has an origin, which then becomes this document. */
export interface Fill {
  type: "easel:fill";
  text: string;
}

type Passed =
  | { type: "easel:loaded" }
  | { type: "easel:height"; height: number }
  /** Where the user has scrolled to, and whether they have selected text. */
  | { type: "easel:reading"; place: Place; selected: boolean }
  | { type: "easel:problem"; text: string }
  /** The policy kept it from loading something from an origin. */
  | { type: "easel:blocked"; origin: string }
  | { type: "easel:link"; url: string };

/** From the guest. The agent's script can forge these, so the relay checks them and limits their rate. */
export type GuestReport =
  | Passed
  /** It has no document yet, or has been reloaded. */
  | { type: "easel:blank" }
  /** The user began a gesture. The agent's script cannot forge this one, since it never learns the `proof`. */
  | { type: "easel:gesture"; proof: string }
  /** A button or key went down. It is a `repeat` in a double press, or if the key is being held. */
  | { type: "easel:press"; repeat: boolean };

/** From the relay to the page. */
export type RelayReport =
  | Passed
  | { type: "easel:ready" }
  /** Answers a {@link FocusCheck} if the user had no part in it. */
  | { type: "easel:focus-taken" }
  | { type: "easel:action"; action: string; context: string; gesture: boolean };

/** The bounds of an automatic height. Taller content scrolls. */
export function clampHeight(height: number): number {
  return Math.min(Math.max(Math.ceil(height), 24), 10_000);
}
