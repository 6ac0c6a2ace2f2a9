// What a table draws from, and the rows that came with the component. served.tsx has those that the server holds.

import type { Column } from "../components.gen";
import { delimited, type Format } from "./delimited";
import { sortedOrder } from "./order";
import { type Cell, cellText } from "./values";

export type Row = readonly Cell[];

export interface Sort {
  /** By key, so that it follows its column when others come and go. */
  key: string;
  descending: boolean;
}

/** The `count` rows that pass a filter, in order, out of `total`. */
export interface RowView {
  total: number;
  count: number;
  /** Undefined while a row is on its way. */
  at(index: number): Row | undefined;
  /** All of them under their header, as text for a spreadsheet. */
  export(format: Format): Promise<Blob>;
  /** Hears which rows are drawn. */
  onShow?(first: number, last: number): void;
  /** For more rows than a scroller holds: how many come before those in it. See slide.ts. */
  skipped?: number;
  onScroll?(scroller: HTMLElement): void;
}

interface InlineRows {
  /** Rows that stand for the rest when columns are sized and aligned. */
  sample: Row[];
  /** A row passes if every word of the filter is in one of its cells. */
  view(filter: string, sort?: Sort): RowView;
}

const SAMPLE_SIZE = 300;

/** Folds case and accents. */
function fold(text: string): string {
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "");
}

/** Rows that came with the component. Nothing passes over all of them until the user sorts or filters. */
export function inlineRows(columns: Column[], rows: Row[]): InlineRows {
  const size = Math.min(rows.length, SAMPLE_SIZE);
  const step = (rows.length - 1) / (size - 1 || 1);
  const sample = Array.from({ length: size }, (_, i) => rows[Math.round(i * step)] as Row);
  let sorted: { by: Sort; order: number[] } | undefined;
  let folded: string[] | undefined;

  function orderBy(sort: Sort): number[] | undefined {
    const at = columns.findIndex(({ key }) => key === sort.key);
    if (at >= 0 && sorted?.by !== sort) {
      const column = (of: Row[]) => of.map((row) => row[at] ?? null);
      sorted = { by: sort, order: sortedOrder(column(rows), column(sample), sort.descending) };
    }
    return at < 0 ? undefined : sorted?.order;
  }

  function matching(words: string[], order = rows.map((_, i) => i)): number[] {
    folded ??= rows.map((row) => fold(row.map(cellText).join("\t")));
    const texts = folded;
    return order.filter((i) => words.every((word) => texts[i]?.includes(word)));
  }

  return {
    sample,
    view(filter, sort) {
      const words = fold(filter).match(/\S+/g);
      const ordered = sort && orderBy(sort);
      const order = words ? matching(words, ordered) : ordered;
      const shown = order?.map((i) => rows[i] as Row) ?? rows;
      return {
        total: rows.length,
        count: shown.length,
        at: (index) => shown[index],
        export: async (format) =>
          new Blob([delimited([columns.map(({ label }) => label), ...shown], format)]),
      };
    },
  };
}
