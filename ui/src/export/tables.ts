// Answers a table's requests from what an exported file holds of it. The orders are those that the server worked
// out, so nothing here reads a value.

import type { Column } from "../components.gen";
import { delimited, type Format } from "../table/delimited";
import type {
  Download,
  FullRow,
  Ranking,
  RowPlace,
  RowQuery,
  RowRange,
  RowWindow,
  SavedTable,
} from "../wire";

/** Folds case and accents. */
function fold(text: string, letters: SavedTable["letters"]): string {
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[^\p{ASCII}]/gu, (letter) => letters[letter] ?? letter);
}

/** The places of rows, in the order of a ranking. */
function ordered({ ranks, tails }: Ranking, descending: boolean): number[] {
  const group = (rank: number) => tails.filter((first) => rank >= first).length;
  const groups = ranks.map(group);
  const by = (of: number[], a: number, b: number) => (of[a] as number) - (of[b] as number);
  return [...ranks.keys()].sort((a, b) => by(groups, a, b) || (descending ? -1 : 1) * by(ranks, a, b));
}

export class SavedRows {
  #picked?: { by: string; places: number[] };

  constructor(
    private readonly saved: SavedTable,
    private readonly columns: Column[],
  ) {}

  window(query: RowRange): RowWindow {
    const { window, frozen } = this.saved;
    const places = this.#pick(query);
    const run = places.slice(query.start, query.start + query.count);
    const applied = frozen?.length ? [`Only rows with ${frozen.join(" ")} are in this export.`] : [];
    return {
      ...window,
      count: places.length,
      start: query.start,
      rows: run.map((place) => window.rows[place] as string[]),
      numbers: run.map((place) => window.numbers?.[place] as number),
      hint:
        places.length === 0 && /\S\s*[:<>=]/.test(query.filter ?? "")
          ? "An export searches for words alone, and takes no conditions such as amount>300."
          : undefined,
      totals: query.filter?.trim() ? undefined : window.totals,
      notes: [...applied, ...(window.notes ?? [])],
    };
  }

  row(number: number): FullRow {
    const { columns, rows, numbers = [] } = this.saved.window;
    const keys = columns.map(({ key }) => key);
    return { number, keys, labels: this.#labels(), cells: rows[numbers.indexOf(number)] ?? [] };
  }

  place(query: RowQuery, number: number): RowPlace {
    const index = this.#pick(query).indexOf(this.saved.window.numbers?.indexOf(number) ?? -1);
    return { id: String(number), number, index, cells: this.row(number).cells };
  }

  text(query: Download): string {
    const { rows } = this.saved.window;
    const all = [this.#labels(), ...this.#pick(query).map((place) => rows[place] as string[])];
    return delimited(all.map(this.#shown(query)), query.format as Format);
  }

  #labels(): string[] {
    return this.saved.window.columns.map(
      ({ key }) => this.columns.find((column) => column.key === key)?.label ?? key,
    );
  }

  /** Leaves the hidden columns out of a row. */
  #shown({ hidden = [] }: RowQuery): (row: string[]) => string[] {
    const shown = this.saved.window.columns.map(({ key }) => !hidden.includes(key));
    return (row) => row.filter((_, i) => shown[i]);
  }

  /** A row passes if every word of the filter, or "phrase in quotes", is in one of its cells, and no -word is. */
  #pick(query: RowQuery): number[] {
    const { filter = "", sort, hidden } = query;
    const by = JSON.stringify([filter, sort, hidden]);
    if (this.#picked?.by === by) return this.#picked.places;
    const { window, orders, letters } = this.saved;
    const ranking = orders[window.columns.findIndex(({ key }) => key === sort?.key)];
    const terms = [...fold(filter, letters).matchAll(/(-(?=[^\s\d-]))?(?:"([^"]*)"?|(\S+))/g)];
    const shown = this.#shown(query);
    const passes = (place: number) => {
      const text = fold(shown(window.rows[place] as string[]).join("\t"), letters);
      return terms.every(([, not, phrase, word]) => text.includes(phrase ?? word ?? "") === !not);
    };
    const all = sort && ranking ? ordered(ranking, sort.descending) : [...window.rows.keys()];
    this.#picked = { by, places: terms.length > 0 ? all.filter(passes) : all };
    return this.#picked.places;
  }
}
