// What passes between the page, the relay and the script before an app. The app's own messages are JSON-RPC.

export interface Rpc {
  jsonrpc: "2.0";
  id?: string | number;
  method?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: { code: number; message: string };
}

/** From the page to the relay. */
export type ToRelay =
  | { type: "easel:load"; src: string; sandbox: string; allow: string }
  | { type: "easel:scheme"; mode: string }
  | { type: "easel:focused" }
  | { type: "easel:rpc"; message: Rpc };

/** From the relay to the page. */
export type FromRelay =
  | { type: "easel:ready" }
  | { type: "easel:focus-taken" }
  /** `gesture` is set if the user has just acted in the app. For a message to the agent, one gesture counts once. */
  | { type: "easel:rpc"; message: Rpc; gesture: boolean }
  /** The app's document has begun again, and needs a new relay. */
  | { type: "easel:reloaded" }
  | { type: "easel:problem"; text: string };

/** The first message of an app's document, which comes with the port for its {@link Observed}. */
export const PRELUDE = "easel:prelude";

/** A gesture, or the text of a fault. */
export type Observed = true | string;
