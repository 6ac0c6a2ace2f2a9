import type { ExportContents, MockupQuery, TextQuery } from "../wire";

/** Answers for the server in an export, which has a component's own file and none that it links to. */
export function savedFile({ documents }: ExportContents, query: TextQuery | MockupQuery): unknown {
  if ("trail" in query && query.trail?.length) throw new Error("Linked files are not in this export.");
  const file = documents[query.surface]?.[query.key];
  if (!file)
    throw new Error("The file could not be read, or there was no room for it, when this was exported.");
  return file;
}
