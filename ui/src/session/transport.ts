import type { ReadonlySignal } from "@preact/signals";
import type { Download, Query, Report, Request, ResultOf, ServerEvent } from "../wire";

export type Status = "connecting" | "online" | "offline" | "unauthorized";

/** What the page talks to: a running Easel, or an exported file. */
export interface Transport {
  readonly status: ReadonlySignal<Status>;
  /** It is an exported file, whose content cannot be worked out anew. */
  readonly saved?: boolean;
  /** Set while the user is going to another session, which is then no successor to the one that they leave. */
  readonly visited?: boolean;
  /** Starts the events, of which the first is a snapshot. */
  open(receive: (event: ServerEvent) => void): void;
  /** Sends the message if the page is online, and returns whether it did. A request's reply comes as an event. */
  send(message: Report | (Request & { id: string })): boolean;
  /** Sends a query once, and resolves to its result. The `cause` of a refusal is its code. */
  ask<R extends Query>(query: R): Promise<ResultOf<R>>;
  /** The address of one of the session's routes. An export has none. */
  route?(name: string): string;
  /** A link to the session with a query, for another window of this browser. An export has none. */
  link?(query: Record<string, string>): string;
  /** All rows of a table, which can be more than one event should hold. */
  download(rows: Download): Promise<Blob>;
  /** Saves a file in the session's workspace, and resolves to its absolute path. */
  upload(file: File, signal?: AbortSignal): Promise<string>;
  /** An upload that is a picture. */
  uploaded(path: string): Promise<Blob>;
}

/** A transport for one session. Once the page shows another, nothing that comes late from this one goes there. */
export function whileShown(transport: Transport, isShown: () => boolean): Transport {
  const base = transport.route?.("");
  const left = () => Promise.reject(new Error("This tab has gone to another session."));
  return {
    status: transport.status,
    saved: transport.saved,
    open: (receive) => transport.open(receive),
    route: base === undefined ? undefined : (name) => base + name,
    link: transport.link?.bind(transport),
    send: (message) => isShown() && transport.send(message),
    ask: (query) => (isShown() ? transport.ask(query) : left()),
    download: (rows) => (isShown() ? transport.download(rows) : left()),
    upload: (file, signal) => (isShown() ? transport.upload(file, signal) : left()),
    uploaded: (path) => (isShown() ? transport.uploaded(path) : left()),
  };
}
