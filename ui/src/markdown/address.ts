const WEB = /^(https?:\/\/|mailto:)/i;
const EMBEDDED_PICTURE = /^data:image\//i;
const ELSEWHERE = /^([a-z][a-z\d+.-]*:|[/\\]{2})/i;

export type Address =
  { kind: "web" | "embedded" | "other" } | { kind: "relative"; path: string; fragment: string };

/** Says where a link or a picture points. A place in the same document has an empty path. */
export function addressOf(href: string): Address {
  if (WEB.test(href)) return { kind: "web" };
  if (EMBEDDED_PICTURE.test(href)) return { kind: "embedded" };
  if (ELSEWHERE.test(href)) return { kind: "other" };
  const [, path = "", fragment = ""] = /^([^?#]*)[^#]*#?(.*)$/s.exec(href) ?? [];
  return { kind: "relative", path: unescaped(path), fragment: unescaped(fragment) };
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // As in "100%.md".
    return text;
  }
}
