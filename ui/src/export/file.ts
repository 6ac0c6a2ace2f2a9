import { signal } from "@preact/signals";
import { savedFile } from "../document/saved";
import type { Status, Transport } from "../session/transport";
import type { ExportContents, Query, Report, Request, ResultOf, ServerEvent } from "../wire";
import { answerDiff } from "./diffs";

const REFUSAL = { code: "exported", message: "This is a saved copy, with no agent to send it to." };

/** An exported file in the server's place. It has a snapshot and the charts' series, and refuses all else. */
export class ExportedFile implements Transport {
  readonly status = signal<Status>("online");
  #receive?: (event: ServerEvent) => void;

  constructor(readonly contents: ExportContents) {}

  open(receive: (event: ServerEvent) => void): void {
    const { title, at, surfaces, entries } = this.contents;
    this.#receive = receive;
    receive({
      type: "snapshot",
      session: { id: `export-${at}`, name: title, project: title },
      owner: false,
      agent: { name: "", state: "away" },
      surfaces: surfaces ?? [],
      entries: entries ?? [],
    });
  }

  send(message: Report | (Request & { id: string })): boolean {
    if ("id" in message)
      queueMicrotask(() => this.#receive?.({ type: "reply", id: message.id, error: REFUSAL }));
    return true;
  }

  ask<R extends Query>(query: R): Promise<ResultOf<R>>;
  async ask(query: Query): Promise<unknown> {
    if (query.type === "log_lines") return this.contents.documents[query.surface]?.[query.key];
    if (query.type === "text_file" || query.type === "mockup") return savedFile(this.contents, query);
    if (query.type.startsWith("diff")) return answerDiff(this.contents, query) ?? refuse();
    const chart =
      query.type === "series" &&
      this.contents.charts?.find(({ surface, key }) => surface === query.surface && key === query.key);
    return chart ? chart.answer : refuse();
  }

  download = refuse;
  upload = refuse;
  uploaded = refuse;
}

async function refuse(): Promise<never> {
  throw new Error(REFUSAL.message, { cause: REFUSAL.code });
}
