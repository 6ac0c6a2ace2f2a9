// Figures that the server worked out, in the user's locale.

/** Making a format takes far longer than using it, and most pages need none. */
function lazyFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => {
    format ??= new Intl.NumberFormat(undefined, options);
    return format.format(value);
  };
}

const rounded = lazyFormat({
  maximumFractionDigits: 3,
  maximumSignificantDigits: 4,
  roundingPriority: "morePrecision",
});
const brief = lazyFormat({
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});
const cents = lazyFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const compact = lazyFormat({ notation: "compact", maximumSignificantDigits: 6 });
const short = lazyFormat({ notation: "compact", maximumSignificantDigits: 3 });

export function isCurrency(unit = ""): boolean {
  return /^[A-Z]{0,2}\p{Sc}$/u.test(unit);
}

/** Puts a unit where it is usually written: -$5, 12%, 40 ms. */
export function withUnit(number: string, unit = ""): string {
  if (isCurrency(unit)) return number.replace(/^[-−]?/, (sign) => sign + unit);
  return unit && unit !== "%" ? `${number} ${unit}` : number + unit;
}

export function formatValue(value: number, unit?: string): string {
  const money = isCurrency(unit) && Math.abs(value) >= 1 && !Number.isInteger(value);
  return withUnit((money ? cents : rounded)(value), unit);
}

/** For a figure that stands alone, in large type. */
export function formatFigure(value: number, unit?: string): string {
  return isCurrency(unit) ? formatValue(value, unit) : withUnit(brief(value), unit);
}

/** For where there is little room. */
export function formatShort(value: number, unit?: string): string {
  return withUnit(short(value), unit);
}

/** Formats the ticks of an axis that has these values, all in one notation. */
export function tickFormat(values: number[], unit?: string): (tick: number) => string {
  // Before a unit, a K would read as its prefix.
  const large = unit && !isCurrency(unit) ? 1e7 : 1e4;
  const format = values.some((value) => Math.abs(value) >= large) ? compact : rounded;
  return (tick) => withUnit(format(tick), unit);
}
