/**
 * Whether a data URL is an SVG image that can make more elements than it spells out, by `<use>` or by entities. Any
 * other stays within the server's limit on elements, since the markdown that holds it is limited in length.
 */
export function mayMultiply(url: string): boolean {
  const comma = url.indexOf(",");
  const header = url.slice(0, comma);
  if (/^data:image\/\w+(?:;|$)/i.test(header)) return false;
  let markup = url
    .slice(comma + 1)
    .replace(/%([a-f\d]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  try {
    if (/base64\s*$/i.test(header)) markup = atob(markup.replace(/#.*/s, ""));
  } catch {
    return true;
  }
  // UTF-16 has a NUL between its letters.
  return /[<:]use|<!ENTITY/.test(markup.replace(/\p{Cc}/gu, ""));
}
