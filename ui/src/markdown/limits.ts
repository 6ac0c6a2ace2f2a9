// How much markdown the page formats.

const LONGEST = 200_000;
/** Elements and runs of text. What is slow to draw counts as several. */
export const MOST_PARTS = 50_000;
export const TOO_MANY = "it has too many parts to format";

/** An embedded bitmap is long, but costs little. */
const BITMAP = /[("]data:image\/\w+;base64,[a-z\d+/=]+[)"]/gi;

/** Its message completes "Shown as plain text, since". */
export class TooMuch extends Error {}

export function checkLength(source: string): void {
  if (source.length > LONGEST && source.replace(BITMAP, "").length > LONGEST) {
    throw new TooMuch("it is too long to format");
  }
}
