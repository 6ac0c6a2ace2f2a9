// What the page and the server say to each other over the WebSocket at /ws, one JSON object a message.
// The Go side is internal/session/event.go and internal/web/request.go.

import type { Component } from "./components.gen";

/** The page's first message. A wrong token closes the socket with {@link CLOSE_UNAUTHORIZED}. */
export interface Hello {
  token: string;
}

export const CLOSE_UNAUTHORIZED = 4401;

/** The longest message to the agent that the server takes, in bytes. */
export const MAX_MESSAGE_BYTES = 1 << 20;

export interface SessionInfo {
  /** Stable across restarts, and different for every session. */
  id: string;
  name: string;
  /** The project's folder. */
  project: string;
}

export interface Agent {
  /** Such as "Claude Code"; empty until the agent has introduced itself. */
  name: string;
  /** "listening" while a wait is open; when "away", messages stay waiting until the agent asks for them. */
  state: "listening" | "away";
}

export interface Surface {
  id: string;
  title: string;
  target: "canvas" | "inline";
  /** Counts the draws of this surface, from 1. */
  revision: number;
  /** Its place among the tabs or in the timeline. Surfaces and entries share one sequence. */
  seq: number;
  root: Component;
}

export interface MessageEntry {
  kind: "message";
  seq: number;
  /** Milliseconds since the epoch. */
  at: number;
  origin: "typed" | "button" | "form" | "html" | "extension";
  /** The name of the extension that sent it. */
  from?: string;
  /** The typed text, the button's label, the form's submit label or the html action's name. */
  summary: string;
  /** A form's answers, or an html action's context. */
  details?: { label: string; value: string }[];
  state: "waiting" | "held" | "delivered" | "withdrawn";
  /** Why a message is held: Easel restarted, its surface is from an earlier conversation, or a script sent it. */
  reason?: "restart" | "conversation" | "script";
  /** The agent has, or may have, seen this message before. */
  redelivered?: boolean;
  /** The control that it came from, and the revision that its surface had then. */
  source?: { surface: string; key: string; revision: number };
}

/** Something that Easel or an extension tells the user. */
export interface NoticeEntry {
  kind: "notice";
  seq: number;
  at: number;
  level: "info" | "warning" | "error";
  /** The name of the extension that logged it. */
  from?: string;
  text: string;
}

export type Entry = MessageEntry | NoticeEntry;

export interface Fault {
  code: string;
  message: string;
}

export type ServerEvent =
  /** The whole state, which replaces the page's: first on every connection, and again if the page fell behind. */
  | { type: "snapshot"; session: SessionInfo; owner: boolean; agent: Agent; surfaces: Surface[]; entries: Entry[] }
  | { type: "surface"; surface: Surface }
  | { type: "surface_closed"; id: string }
  /** Adds an entry, or replaces the one with its seq. */
  | { type: "entry"; entry: Entry }
  | { type: "agent"; agent: Agent }
  /** Answers the request with this id, after its effect is stored and its events are sent. */
  | { type: "reply"; id: string; error?: Fault };

/** A form's answers: a boolean for a checkbox, option values for a multiselect, else the text as typed. */
export type FormValues = Record<string, string | boolean | string[]>;

/** What a control adds to an "act" request. A button adds nothing. */
export interface ActInput {
  values?: FormValues;
  /** From an html frame: its action's name, its context as JSON text, and whether a user's gesture caused it. */
  action?: string;
  context?: string;
  gesture?: boolean;
}

/**
 * Sent with a random `id`, and handled in order. A request that adds a message takes effect once however
 * often its id arrives, even across restarts, so the page repeats it until it has a reply.
 */
export type Request =
  /** Refused with "control_changed" unless the surface still has this key with this sig. */
  | ({ type: "act"; surface: string; key: string; sig: string } & ActInput)
  | { type: "say"; text: string }
  /** Lets a held message go to the agent. */
  | { type: "release"; seq: number }
  /** Takes back a waiting message, or discards a held one. */
  | { type: "withdraw"; seq: number }
  /** Sends a delivered or withdrawn message again, as a new entry. */
  | { type: "resend"; seq: number }
  | { type: "close"; surface: string };

/** Sent without an id, and not answered. */
export type Report =
  /** The page has drawn this revision. Problems that came with it are sent first. */
  | { type: "painted"; surface: string; revision: number }
  /** A script error, a blocked load or a component that failed to draw, worded for the agent. */
  | { type: "problem"; surface: string; text: string };
