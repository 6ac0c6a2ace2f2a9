import { amount, type Cell, cellText, dates, fits, isBlank } from "./values";

/**
 * The positions of a column's cells in sorted order: amounts or dates if the sample is mostly those, then
 * text, then blanks. Equal cells keep their order, and the three groups theirs, in both directions.
 */
export function sortedOrder(cells: Cell[], sample: Cell[], descending: boolean): number[] {
  const scale = [amount, dates(sample)].find((candidate) => fits(candidate, sample));
  const direction = descending ? -1 : 1;
  const values = new Float64Array(cells.length);
  const measured: number[] = [];
  const blank: number[] = [];
  // Collating is the slow part, so each distinct text is sorted only once.
  const texts = new Map<string, number[]>();
  cells.forEach((cell, i) => {
    values[i] = scale ? scale(cell) : Number.NaN;
    if (!Number.isNaN(values[i])) measured.push(i);
    else if (isBlank(cell)) blank.push(i);
    else texts.get(cellText(cell))?.push(i) ?? texts.set(cellText(cell), [i]);
  });

  const { compare } = new Intl.Collator(undefined, { numeric: true });
  measured.sort((a, b) => {
    const value = values[a] as number;
    const gap = value - (values[b] as number);
    if (gap || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return direction * gap;
    // Long integers, such as ids, differ in digits that a float has lost.
    return direction * Math.sign(value) * compare(cellText(cells[a]), cellText(cells[b]));
  });
  const words = [...texts.keys()].sort((a, b) => direction * compare(a, b));
  return measured.concat(
    words.flatMap((text) => texts.get(text) ?? []),
    blank,
  );
}
