import { signal } from "@preact/signals";
import { savedFile } from "../document/saved";
import { nodesOf } from "../filters/active";
import type { Status, Transport } from "../session/transport";
import type {
  ComponentRef,
  Download,
  ExportContents,
  Query,
  Report,
  Request,
  ResultOf,
  ServerEvent,
  SurfaceView,
} from "../wire";
import { answerDiff } from "./diffs";
import { SavedRows } from "./tables";

const REFUSAL = { code: "exported", message: "This is a saved copy, with no agent to send it to." };

/** An exported file in the server's place. It answers with what it holds, and refuses all else. */
export class ExportedFile implements Transport {
  readonly status = signal<Status>("online");
  readonly saved = true;
  readonly #tables = new Map<object, SavedRows>();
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
      views: startingViews(this.contents),
    });
    for (const { review, threads } of this.contents.reviews ?? []) {
      receive({ type: "review", review });
      for (const thread of threads) receive({ type: "thread", thread });
    }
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
    if (query.type === "review_standings")
      return this.contents.reviews?.find(({ review }) => review.surface === query.surface)?.standings;
    if (query.type.startsWith("diff")) return answerDiff(this.contents, query) ?? refuse();
    if (query.type === "set_view") return undefined;
    return this.#data(query) ?? refuse();
  }

  #data(query: Query): unknown {
    const { charts, metrics, facets } = this.contents;
    switch (query.type) {
      case "series":
        return charts?.find(({ surface, key }) => surface === query.surface && key === query.key)?.answer;
      case "metric":
        return metrics?.[query.surface]?.[query.key];
      case "facets":
        return facets?.[query.surface]?.[query.key];
      case "rows":
        return this.#table(query)?.window(query);
      case "row_place":
        return this.#table(query)?.place(query, Number(query.row));
      case "row":
        return this.#table(query)?.row(Number(query.row));
      default:
        return undefined;
    }
  }

  #table({ surface, key }: ComponentRef): SavedRows | undefined {
    const saved = this.contents.tables?.[surface]?.[key];
    const root = this.contents.surfaces?.find(({ id }) => id === surface)?.root;
    const node = root && nodesOf(root).get(key);
    if (!saved || node?.type !== "table") return undefined;
    const rows = this.#tables.get(saved) ?? new SavedRows(saved, node.columns);
    this.#tables.set(saved, rows);
    return rows;
  }

  async download(query: Download): Promise<Blob> {
    return new Blob([this.#table(query)?.text(query) ?? (await refuse())]);
  }

  upload = refuse;
  uploaded = refuse;
}

/** The views as they were, with only the plain words left in each Filter box. The rest has been applied for good. */
function startingViews({ views = {}, tables = {} }: ExportContents): Record<string, SurfaceView> {
  const starting = structuredClone(views);
  for (const [surface, view] of Object.entries(starting))
    for (const [key, table] of Object.entries(view.tables ?? {}))
      table.filter = tables[surface]?.[key]?.filter;
  return starting;
}

async function refuse(): Promise<never> {
  throw new Error(REFUSAL.message, { cause: REFUSAL.code });
}
