// What the page and the server say to each other over the WebSocket at /ws, one JSON object a message.
// The Go side is internal/session/event.go and internal/web/request.go.

import type { ChatEntry, ChatEvent, ChatRequest, ImageNote, PromptRequest } from "./chat/wire";
import type { Component } from "./components.gen";
import type { DevState } from "./dev/wire";
import type { InstallRequest, PendingInstall } from "./install/wire";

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
  /**
   * A message reaches the agent at once if it is "listening" (a wait is open) or "idle" (it can be woken), when its
   * turn ends if it is "busy", and only when it asks if it is "away".
   */
  state: "listening" | "idle" | "busy" | "away";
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

/** A change to the component with this key. */
export interface Edit {
  key: string;
  /** Replaces fields, and removes those given as null. `append` then adds to lists. */
  set?: Record<string, unknown>;
  append?: Record<string, unknown[]>;
  remove?: boolean;
}

export interface MessageEntry {
  kind: "message";
  seq: number;
  /** Milliseconds since the epoch. */
  at: number;
  origin: "typed" | "button" | "form" | "html" | "chart" | "extension" | "hook";
  /** The name of the extension that sent it. */
  from?: string;
  /** The typed text, the button's label, the form's submit label or the html action's name. */
  summary: string;
  /** A form's answers, or an html action's context. */
  details?: { label: string; value: string }[];
  images?: ImageNote[];
  state: "waiting" | "held" | "delivered" | "withdrawn";
  /** Why a message is held: Easel restarted, its surface is from an earlier conversation, or a script or a paused extension sent it. */
  reason?: "restart" | "conversation" | "question" | "script" | "loop";
  /** The latest seq when the agent took it, if that was not its own. */
  after?: number;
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

export type Entry = MessageEntry | NoticeEntry | ChatEntry;

export interface Fault {
  code: string;
  message: string;
}

/** An open canvas of an extension. The Go side is internal/exthost/panel.go. */
export interface CanvasInstance {
  instanceId: string;
  extensionId: string;
  extensionName: string;
  canvasId: string;
  title: string;
  status?: string;
  /** Its proxy's address. There is none while it is stale, or if the canvas has no page. */
  url?: string;
  state: "ready" | "stale";
  /** It is stale, and its canvas is not declared at present. */
  dormant?: boolean;
  /** Why the last attempt to bring it back failed. */
  problem?: string;
  /** Its place among the tabs. */
  seq: number;
  /** Changes whenever its frame must load anew. */
  loads: number;
  /** Counts the times that someone asked to see it. */
  asked: number;
}

/** The keywords of JSON Schema that the page reads. */
export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
  required?: string[];
  minProperties?: number;
  oneOf?: unknown;
  anyOf?: unknown;
  allOf?: unknown;
  $ref?: string;
}

export interface CanvasAction {
  name: string;
  description?: string;
  inputSchema?: Schema;
}

/** A canvas that can be opened. */
export interface CanvasInfo {
  extensionId: string;
  canvasId: string;
  displayName: string;
  description: string;
  inputSchema?: Schema;
  actions: CanvasAction[];
}

/** What an extension gets only by consent: withheld variables, and the right to answer permission requests. */
export interface Access {
  env?: string[];
  permissions?: boolean;
}

export interface ExtensionInfo {
  id: string;
  name: string;
  source: "project" | "user" | "session";
  status: "untrusted" | "idle" | "starting" | "running" | "failed" | "disabled";
  dir: string;
  problem?: string;
  /** What it wants and the user has not decided on, and what it wants and was refused. */
  asks?: Access;
  denied?: Access;
}

/** The result of "inspect_extension". */
export interface ExtensionDetails {
  logPath: string;
  logTail: string;
  withheld?: string[];
}

/** The file of an image component. The Go side is internal/files. */
export interface Picture {
  /** A data URL. */
  url: string;
  version: string;
}

export type ServerEvent =
  | ChatEvent
  /** The whole state, which replaces the page's: first on every connection, and again if the page fell behind. */
  | {
      type: "snapshot";
      session: SessionInfo;
      owner: boolean;
      agent: Agent;
      surfaces: Surface[];
      entries: Entry[];
    }
  | { type: "surface"; surface: Surface }
  /** Takes a surface from the revision before to this one. */
  | { type: "patch"; patch: { surface: string; revision: number; edits: Edit[] } }
  | { type: "surface_closed"; id: string }
  /** Adds an entry, or replaces the one with its seq. */
  | { type: "entry"; entry: Entry }
  | { type: "agent"; agent: Agent }
  /** Each of these follows every snapshot, and comes again whenever it changes. */
  | { type: "canvases"; canvases: CanvasInstance[] }
  | { type: "catalog"; catalog: CanvasInfo[] }
  | { type: "extensions"; extensions: ExtensionInfo[] }
  /** Only under `easel ext dev`. */
  | { type: "dev"; dev: DevState }
  | { type: "paused"; paused: { id: string; name: string }[] }
  | { type: "installs"; installs: PendingInstall[] }
  /** For each `source` that is being followed, a number that changes with the file. */
  | { type: "feeds"; feeds: Record<string, number> }
  /** Answers the request with this id, after its effect is stored and its events are sent. */
  | { type: "reply"; id: string; result?: unknown; error?: Fault };

/** A form's answers: a boolean for a checkbox, option values for a multiselect, else the text as typed. */
export type FormValues = Record<string, string | boolean | string[]>;

/** What a control adds to an "act" request. A button adds nothing. */
export interface ActInput {
  values?: FormValues;
  /** The point of a chart: its x as typed, its value and the name of its series. */
  point?: { x: string; y: number; series: string };
  /** Of a table: a place in its row_actions, and the ids of the rows to act on. */
  rows?: { index: number; ids: string[] };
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
  | ({ type: "act"; surface: string; revision: number; key: string; sig: string } & ActInput)
  | { type: "say"; text: string }
  | PromptRequest
  /** Lets a held message go to the agent. */
  | { type: "release"; seq: number }
  /** Takes back a waiting message, or discards a held one. */
  | { type: "withdraw"; seq: number }
  /** Sends a delivered or withdrawn message again, as a new entry. */
  | { type: "resend"; seq: number }
  | { type: "close"; surface: string };

/** Sent with a random `id`, and never repeated. Replies come in any order. The Go side is internal/web/canvas.go. */
export type HostRequest =
  /** Answered with a {@link Picture}, or with null if the file still has this version. */
  | { type: "image"; surface: string; key: string; version?: string }
  /** Answered with the name and the html of a file. Without a surface, it holds the whole session. */
  | { type: "export"; surface?: string | undefined }
  /** Answered with the message as the agent gets it. */
  | { type: "message_text"; seq: number }
  | InstallRequest
  | ChatRequest
  | DataRequest
  | { type: "open_canvas"; canvasId: string; extensionId: string; instanceId?: string; input?: unknown }
  | { type: "invoke_action"; instanceId: string; actionName: string; input?: unknown }
  | { type: "close_canvas"; instanceId: string }
  | { type: "inspect_extension"; extension: string }
  /** This and the rest need the owner's link. */
  | { type: "reload_extensions"; extension?: string }
  | { type: "call_extension_tool"; name: string; arguments: unknown }
  | { type: "trust_extensions"; extensions: string[] }
  | { type: "decide_access"; extension: string; access: Access; allow: boolean }
  | { type: "disable_extension" | "enable_extension"; extension: string };

/** Asks for the data of a table or chart. The Go side is internal/web/data.go, and ui/src/data has the results. */
export type DataRequest =
  | { type: "series"; surface: string; key: string }
  | ({ type: "rows"; start: number; count: number } & RowQuery)
  /** Answered with the ids that no row has any more. */
  | { type: "missing_rows"; surface: string; key: string; ids: string[] };

/** A table, and the filter and order that the user has given it. */
export interface RowQuery {
  surface: string;
  key: string;
  filter: string | undefined;
  sort: { key: string; descending: boolean } | undefined;
}

/** Sent without an id, and not answered. */
export type Report =
  /** The page has drawn this revision. Problems that came with it are sent first. */
  | { type: "painted"; surface: string; revision: number }
  /** What the user has entered and not sent, for read_ui; with no value, that there is nothing. */
  | { type: "draft"; surface: string; key: string; field: string; value?: unknown }
  /** A script error, a blocked load or a component that failed to draw, worded for the agent. */
  | { type: "problem"; surface: string; revision: number; text: string };
