const WEB = /^(https?:\/\/|mailto:)/i;
const EMBEDDED_PICTURE = /^data:image\//i;
const ELSEWHERE = /^([a-z][a-z\d+.-]*:|[/\\]{2})/i;
/** As in "retry.go:40", "retry.go:40-80" and, with a column, "retry.go:40:2". */
const AT_LINE = /^(?=[^:?#]*[./])([^:?#]+):(\d+)(?:-(\d+)|:\d+)?$/;

export type Address =
  { kind: "web" | "embedded" | "other" } | { kind: "relative"; path: string; fragment: string };

/** Says where a link or a picture points. A place in the same document has an empty path. */
export function addressOf(given: string): Address {
  const href = given.replace(
    AT_LINE,
    (_, path, first, last) => `${path}#L${first}${last ? `-L${last}` : ""}`,
  );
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
