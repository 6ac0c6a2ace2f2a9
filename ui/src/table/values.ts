// Reads cells as a person would: "$1,200", "4.2 GB" and "11m 04s" are amounts, and "Dec 5, 2026" is a date.

export type Cell = string | number | boolean | null;

/** Returns a cell's place on a scale, or NaN if it is not on that scale. */
type Scale = (cell: Cell) => number;

export function cellText(cell: Cell | undefined): string {
  return String(cell ?? "");
}

/** Whether a cell is empty, or holds one of the usual marks for "no value". */
export function isBlank(cell: Cell): boolean {
  return cell === null || (typeof cell === "string" && /^\s*(?:[-–—]|n\/a)?\s*$/i.test(cell));
}

/** A program's word for "no value". Among names it may be one, so it is not blank. */
const MISSING = /^(?:NA|NaN|nan|NaT|NULL|null|None|#N\/A|\\N)$/;

/** Whether most of the cells that hold something are on the scale. */
export function fits(scale: Scale, cells: Cell[]): boolean {
  let on = 0;
  let off = 0;
  for (const cell of cells) {
    if (on > cells.length * 0.6 || off > cells.length * 0.4) break; // the rest cannot change the answer
    if (isBlank(cell) || MISSING.test(cellText(cell))) continue;
    if (Number.isNaN(scale(cell))) off++;
    else on++;
  }
  return on > (on + off) * 0.6;
}

const SECONDS: [RegExp, number][] = [
  [/^ns$/, 1e-9],
  [/^[uµμ]s$/, 1e-6],
  [/^ms$/, 1e-3],
  [/^(?:m|mins?|minutes?)$/, 60],
  [/^(?:h|hrs?|hours?)$/, 3600],
  [/^(?:d|days?)$/, 86_400],
  [/^weeks?$/, 604_800],
  [/^months?$/, 2_629_800],
  [/^years?$/, 31_557_600],
];

function unitSize(unit: string, isMoney: boolean): number {
  if (!unit) return 1;
  if (isMoney && /^bn?$/i.test(unit)) return 1e9;
  if (isMoney && unit === "m") return 1e6;
  const [, prefix, binary] = /^([kKMGT])(i?)[Bb]?$/.exec(unit) ?? [];
  if (prefix) return (binary ? 1024 : 1000) ** ("KMGT".indexOf(prefix.toUpperCase()) + 1);
  return SECONDS.find(([name]) => name.test(unit))?.[1] ?? 1;
}

const AMOUNT = /^([-+−]?)(\p{Sc}?) ?([-−]?)(\.?\d[\d.,]*(?:e[-+]?\d+)?)\s?([\p{L}\p{Sc}%°/]{0,8})(?: ago)?$/u;
const DURATION = /^(?:[\d.]+ ?(?:d|h|min|ms?|s) ?){2,4}$/;
const LONGEST_VALUE = 64;

/** A number, with a sign, a currency, grouped digits or a unit. */
export const amount: Scale = (cell) => {
  if (typeof cell === "number") return cell;
  const text = cellText(cell).trim();
  if (text.length > LONGEST_VALUE) return Number.NaN;
  const match = AMOUNT.exec(text);
  if (!match) {
    const parts = DURATION.test(text) && text.match(/[\d.]+ ?[a-z]+/g);
    return parts ? parts.reduce((sum, part) => sum + amount(part), 0) : Number.NaN;
  }
  const [, sign = "", currency, innerSign, digits = "", unit = ""] = match;
  const hasDecimalComma = /,\d\d?$|^0,/.test(digits);
  const plain = hasDecimalComma ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", "");
  // A fraction before "B" counts billions: there are no half bytes.
  const size = unitSize(unit, !!currency || (unit === "B" && plain.includes(".")));
  return Number(plain) * size * (/[-−]/.test(sign + innerSign) ? -1 : 1);
};

const NUMERIC_DATE = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})\b/;
// Date.parse alone finds a date in nearly anything, such as "build 7".
const PLAIN_DATE =
  /^\d{4}[-/]\d\d|^(?:\w+,? )?(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,? \d/i;

/** The scale of a column of dates. The column as a whole settles whether 03/04/2026 starts with the day. */
export function dates(cells: Cell[]): Scale {
  const dayFirst = cells.some((cell) => {
    const match = NUMERIC_DATE.exec(cellText(cell));
    return match && (match[2] === "." || Number(match[1]) > 12);
  });
  return (cell) => {
    const text = cellText(cell).replace(NUMERIC_DATE, dayFirst ? "$4/$3/$1" : "$4/$1/$3");
    return PLAIN_DATE.test(text) || NUMERIC_DATE.test(cellText(cell)) ? Date.parse(text) : Number.NaN;
  };
}
