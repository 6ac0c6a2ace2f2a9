/** Splits two texts into the whole words that they start and end with, and what differs between those. */
export function difference(from: string, to: string): Record<"start" | "removed" | "added" | "end", string> {
  const words = (text: string) => text.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];
  const [a, b] = [words(from), words(to)];
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-tail - 1) === b.at(-tail - 1)) tail++;
  const middle = (list: string[]) => list.slice(head, list.length - tail).join("");
  return {
    start: a.slice(0, head).join(""),
    removed: middle(a),
    added: middle(b),
    end: a.slice(a.length - tail).join(""),
  };
}
