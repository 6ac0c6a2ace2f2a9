import { amount, type Cell, cellText, dates, fits, isBlank } from "./values";

/**
 * Puts each number's length before it, so that "file2" sorts before "file10". The collator's own numeric
 * option does the same several times slower.
 */
function textKey(cell: Cell | undefined): string {
  return cellText(cell).replace(/0*(\d+)/g, (_, digits) => String(digits.length).padStart(2, "0") + digits);
}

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
    else {
      const key = textKey(cell);
      if (texts.has(key)) texts.get(key)?.push(i);
      else texts.set(key, [i]);
    }
  });

  measured.sort((a, b) => {
    const value = values[a] as number;
    const gap = value - (values[b] as number);
    if (gap || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return direction * gap;
    // Long integers, such as ids, differ in digits that a float has lost.
    return direction * Math.sign(value) * textKey(cells[a]).localeCompare(textKey(cells[b]));
  });
  const words = [...texts.keys()].sort((a, b) => direction * a.localeCompare(b));
  return measured.concat(
    words.flatMap((text) => texts.get(text) ?? []),
    blank,
  );
}
