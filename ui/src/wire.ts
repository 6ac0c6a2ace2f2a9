// What the page and the server say to each other, one JSON object a message. The types are generated from Go
// (see internal/page); this file only narrows them.

import type { FormNode } from "./components.gen";
import type {
  AnyEntry,
  Boundary,
  ControlAct,
  Dialog,
  Permission,
  Plan,
  Requests,
  ToolCall,
} from "./wire.gen";

export * from "./wire.gen";

type EntryOf<Kind, Present extends keyof AnyEntry> = AnyEntry &
  Required<Pick<AnyEntry, Present>> & { kind: Kind };

/** Typed text, a click, or an extension's message. Those that are "waiting" are the queue. */
export type MessageEntry = EntryOf<"message", "origin" | "summary" | "state">;
export type NoticeEntry = EntryOf<"notice", "level" | "text">;
/** The agent's words in markdown, or its thinking. It grows by "delta" events, and an "entry" event ends it. */
export type TextEntry = EntryOf<"reply" | "thought", "text">;
export type ToolEntry = EntryOf<"tool", "data"> & { data: ToolCall };
export type PlanEntry = EntryOf<"plan", "data"> & { data: Plan };
export type PermissionEntry = EntryOf<"permission", "data"> & { data: Permission };
export type ConversationEntry = EntryOf<"conversation", "data"> & { data: Boundary };
export type ChatEntry = TextEntry | ToolEntry | PlanEntry | PermissionEntry | ConversationEntry;
export type DialogEntry = EntryOf<"dialog", "data"> & { data: Dialog & { form: FormNode } };
export type Entry = MessageEntry | NoticeEntry | DialogEntry | ChatEntry;

export type RequestOf<Type extends keyof Requests> = {
  [T in Type]: { type: T } & Requests[T]["params"];
}[Type];
export type ResultOf<R extends Query> = Requests[R["type"]]["result"];

/** Takes effect once however often its id arrives, even across restarts, so the page repeats it until it has a reply. */
export type Request =
  | RequestOf<"act" | "say" | "prompt" | "release" | "withdraw" | "resend" | "close">
  | ReviewRequest
  | RequestOf<"app_message" | "app_revoke" | "close_app">;
type ReviewRequest = RequestOf<
  "comment" | `comment_${"edit" | "delete" | "resolve"}` | `review_${"note" | "viewed" | "send"}`
>;
/** Has no id, and gets no reply. */
export type Report = RequestOf<"painted" | "problem" | "draft">;
/** Any other request. It is sent once, and replies come in any order. */
export type Query = RequestOf<Exclude<keyof Requests, Request["type"] | Report["type"]>>;

/** What a control adds to an "act" request. A button adds nothing. */
export type ActInput = Omit<ControlAct, "key" | "sig">;
export type FormValues = NonNullable<ControlAct["values"]>;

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
