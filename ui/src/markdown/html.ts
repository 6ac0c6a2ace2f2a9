// The HTML that markdown may have: GitHub's harmless subset. No HTML is ever given to the browser to parse, but for
// one entity at a time.

const names = (list: string) => new Set(list.split(" "));

/** Those that hold lines of text, and so end a paragraph that was left open. */
export const BLOCKS = names(
  "p div center section h1 h2 h3 h4 h5 h6 blockquote pre hr details summary figure figcaption " +
    "ul ol li dl dt dd table caption thead tbody tfoot tr th td",
);
const SPANS = names(
  "a img picture source br wbr span font b strong i em u s strike del ins mark small sub sup " +
    "code tt kbd samp var q cite dfn abbr time bdo ruby rt rp",
);
export const EMPTY = names("br wbr hr img source");
/** Those that hold only other elements. */
export const FRAMES = names("table thead tbody tfoot tr ul ol dl picture");

/** What each element ends, if that was left open. */
export const ENDS: Record<string, Set<string> | undefined> = {
  li: names("li"),
  dt: names("dt dd"),
  dd: names("dt dd"),
  td: names("td th"),
  th: names("td th"),
  tr: names("td th tr"),
  tbody: names("td th tr thead tbody"),
  tfoot: names("td th tr thead tbody"),
  a: names("a"),
};

const ANY = /^/;
/** The server counts the elements of an embedded SVG only in markdown's own pictures. */
const NO_SVG = /^(?!data:(?!image\/(?:png|jpeg|gif|webp|avif);))/i;
const SIZE = /^\d{1,4}(?:%|px)?$/;
const SMALL_NUMBER = /^\d{1,2}$/;

/** The values that each attribute may have, and the elements that may have it, if not all. */
const ATTRIBUTES = new Map<string, [RegExp, Set<string>?]>([
  ["title", [ANY]],
  ["id", [ANY]],
  ["lang", [/^[a-z-]+$/i]],
  ["dir", [/^(?:ltr|rtl|auto)$/i]],
  ["align", [/^(?:left|center|right|justify)$/i]],
  ["valign", [/^(?:top|middle|bottom)$/i, names("tr td th")]],
  ["href", [ANY, names("a")]],
  ["name", [ANY, names("a")]],
  ["src", [NO_SVG, names("img")]],
  ["alt", [ANY, names("img")]],
  ["srcset", [NO_SVG, names("source")]],
  ["media", [ANY, names("source")]],
  ["width", [SIZE, names("img table td th")]],
  ["height", [SIZE, names("img")]],
  ["colspan", [SMALL_NUMBER, names("td th")]],
  ["rowspan", [SMALL_NUMBER, names("td th")]],
  ["start", [/^\d{1,9}$/, names("ol")]],
  ["type", [/^[1ai]$/i, names("ol")]],
  ["open", [ANY, names("details")]],
]);

const ATTRIBUTE = /([^\s"'<>/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+)))?/g;
const PIECE = new RegExp(
  String.raw`<!--(?:-?>|.*?(?:-->|(?<unclosed>$)))|<(?<end>/?)(?<name>[a-z][a-z\d-]*)(?<rest>(?:\s+${ATTRIBUTE.source}){0,32})\s*/?>`,
  "gis",
);

export interface Tag {
  raw: string;
  name: string;
  closes: boolean;
  /** Those that are allowed, decoded. */
  attributes: Record<string, string>;
  /** It was written with no attributes at all, as a type's argument would be. */
  bare: boolean;
}

export type Piece = Tag | { raw: string; text: boolean };

/** Splits HTML into allowed tags, comments, and text, which is what any other tag is. */
export function* piecesOf(html: string): Generator<Piece> {
  let at = 0;
  for (const { 0: raw, index, groups = {} } of html.matchAll(PIECE)) {
    const name = groups.name?.toLowerCase();
    if (name ? !BLOCKS.has(name) && !SPANS.has(name) : groups.unclosed !== undefined) continue;
    if (index > at) yield { raw: html.slice(at, index), text: true };
    at = index + raw.length;
    if (!name) yield { raw, text: false };
    else
      yield {
        raw,
        name,
        closes: !!groups.end,
        attributes: allowed(name, groups.rest ?? ""),
        bare: !groups.rest,
      };
  }
  if (at < html.length) yield { raw: html.slice(at), text: true };
}

function allowed(element: string, written: string): Record<string, string> {
  const attributes: Record<string, string> = {};
  for (const [, given = "", double, single, plain] of written.matchAll(ATTRIBUTE)) {
    const name = given.toLowerCase();
    const [values, elements] = ATTRIBUTES.get(name) ?? [];
    const value = decode(double ?? single ?? plain ?? "").trim();
    if (values?.test(value) && (!elements || elements.has(element))) attributes[name] ??= value;
  }
  return attributes;
}

/** Resolves entities. */
export function decode(text: string): string {
  return text.replace(/&(?:[a-z][a-z\d]*|#\d{1,7}|#x[a-f\d]{1,6});/gi, (entity) => {
    const template = document.createElement("template");
    template.innerHTML = `<i title="${entity}">`;
    return template.content.querySelector("i")?.title ?? entity;
  });
}
