import { signal } from "@preact/signals";
import type { Connection, Status } from "../session/connection";
import { Session } from "../session/session";
import type { Contents } from "./contents";

const REFUSAL = { code: "exported", message: "This is a saved copy, with no agent to send it to." };

/** A session whose server is the exported file: it has the charts' series, and refuses all else. */
export function offlineSession({ title, at, surfaces, entries, charts }: Contents): Session {
  const send: Connection["send"] = (message) => {
    if (!("id" in message)) return true;
    const chart =
      message.type === "series" &&
      charts?.find(({ surface, key }) => surface === message.surface && key === message.key);
    const outcome = chart ? { result: chart.answer } : { error: REFUSAL };
    queueMicrotask(() => session.apply({ type: "reply", id: message.id, ...outcome }));
    return true;
  };
  const info = { id: `export-${at}`, name: title, project: title };
  const session = new Session(info, { status: signal<Status>("online"), send } as Connection);
  session.apply({
    type: "snapshot",
    session: info,
    owner: false,
    agent: { name: "", state: "away" },
    surfaces: surfaces ?? [],
    entries: entries ?? [],
  });
  return session;
}
