// Answers a diff's requests from what an exported file holds of it.

import type { DiffFound, DiffTarget, ExportContents, ExportedDiff, Query } from "../wire";

/** As many as the server lists. */
const MOST_MATCHES = 5000;

function diffAt({ documents }: ExportContents, { surface = "", key, entry, part = 0 }: DiffTarget) {
  return documents[surface]?.[key ?? `${entry} ${part}`] as ExportedDiff | undefined;
}

/** Gives undefined for any other request, and for a diff that the file lacks. */
export function answerDiff(contents: ExportContents, query: Query): unknown {
  switch (query.type) {
    case "diff":
      return diffAt(contents, query)?.summary;
    case "diff_lines": {
      const lines = diffAt(contents, query)?.lines;
      return lines && query.spans.map(({ file, start, count }) => lines[file]?.slice(start, start + count));
    }
    case "diff_find":
      return find(diffAt(contents, query)?.lines ?? [], query.text, !!query.matchCase);
    case "diff_image": {
      const url = diffAt(contents, query)?.images?.[`${query.file} ${query.side}`];
      return url && { url, version: query.version };
    }
    default:
      return undefined;
  }
}

function find(files: ExportedDiff["lines"], text: string, matchCase: boolean): DiffFound {
  const pattern = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), matchCase ? "gu" : "giu");
  const found: DiffFound = { matches: [], total: 0 };
  for (const [file, lines] of files.entries()) {
    for (const [line, { text }] of (lines ?? []).entries()) {
      for (const { 0: match, index: start } of text.matchAll(pattern)) {
        if (++found.total <= MOST_MATCHES)
          found.matches.push({ file, line, start, end: start + match.length });
      }
    }
  }
  return found;
}
