// Where a table's rows come from. The table draws from a RowSource and does not know where they live.

import { sortedOrder } from "./order";
import { type Cell, cellText } from "./values";

export type Row = readonly Cell[];

export interface Sort {
  /** The column's position. */
  column: number;
  descending: boolean;
}

/** The rows that pass a filter, in order. */
export interface RowView {
  count: number;
  /** Undefined while a row is on its way. Called while drawing, so a signal read here redraws the table. */
  at(index: number): Row | undefined;
  all(): Promise<Row[]>;
}

export interface RowSource {
  total: number;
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
export function inlineRows(rows: Row[]): RowSource {
  const size = Math.min(rows.length, SAMPLE_SIZE);
  const step = (rows.length - 1) / (size - 1 || 1);
  const sample = Array.from({ length: size }, (_, i) => rows[Math.round(i * step)] as Row);
  let sorted: (Sort & { order: number[] }) | undefined;
  let folded: string[] | undefined;

  function orderBy(sort: Sort): number[] {
    if (sorted?.column !== sort.column || sorted.descending !== sort.descending) {
      const column = (of: Row[]) => of.map((row) => row[sort.column] ?? null);
      sorted = { ...sort, order: sortedOrder(column(rows), column(sample), sort.descending) };
    }
    return sorted.order;
  }

  function matching(words: string[], order = rows.map((_, i) => i)): number[] {
    folded ??= rows.map((row) => fold(row.map(cellText).join("\t")));
    const texts = folded;
    return order.filter((i) => words.every((word) => texts[i]?.includes(word)));
  }

  return {
    total: rows.length,
    sample,
    view(filter, sort) {
      const words = fold(filter).match(/\S+/g);
      const ordered = sort && orderBy(sort);
      const order = words ? matching(words, ordered) : ordered;
      const shown = order?.map((i) => rows[i] as Row) ?? rows;
      return { count: shown.length, at: (index) => shown[index], all: async () => shown };
    },
  };
}
