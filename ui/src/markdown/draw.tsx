// Markdown goes from a tree of allowed elements straight to nodes, and is never an HTML string.

import "./markdown.css";
import { type ComponentChildren, h } from "preact";
import { Code } from "../code/code";
import { inPieces } from "../code/long";
import { lazy } from "../lazy";
import { TooMuch } from "./limits";
import { Link, Picture } from "./links";
import { Formula } from "./math";
import { type Child, type Part, textOf } from "./tree";

const FencedDiagram = lazy(async () => (await import("../diagram/diagram")).FencedDiagram);

/** Returns what `format` does, or the source as it is written if formatting it would hold up the page. */
export function orPlain(source: string, format: () => ComponentChildren): ComponentChildren {
  try {
    return format();
  } catch (error) {
    if (!(error instanceof TooMuch)) throw error;
    return [
      <p class="notice">Shown as plain text, since {error.message}.</p>,
      <p class="markup">{inPieces(source)}</p>,
    ];
  }
}

const RENAMED: Record<string, string | undefined> = {
  center: "div",
  section: "div",
  font: "span",
  tt: "code",
  strike: "s",
};

const CIRCLE = "M8 1.75a6.25 6.25 0 100 12.5 6.25 6.25 0 000-12.5z";
const ALERT_ICONS: Record<string, string | undefined> = {
  note: `${CIRCLE}M8 7.5V11M8 5v.1`,
  tip: "M6 11.5c0-2-2.25-2.5-2.25-5.5a4.25 4.25 0 018.5 0c0 3-2.25 3.5-2.25 5.5zM6.5 14h3",
  important: "M2 2.5h12v9H7.5L5 14v-2.5H2zM8 4.75v2.25M8 9.25v.1",
  warning: "M8 2l6.5 11.5h-13zM8 6.5V9M8 11.25v.1",
  caution: "M5.5 1.75h5l3.75 3.75v5l-3.75 3.75h-5L1.75 10.5v-5zM8 5v3.5M8 11v.1",
};

export function draw(child: Child): ComponentChildren {
  if (typeof child === "string") return child;
  const { tag, span, was, change } = child;
  const { id, name, align, valign, open, ...attributes } = child.attributes;
  const lines = {
    ...(span && { "data-line": span.line, "data-end-line": span.endLine }),
    ...(was && { "data-old-line": was.line, "data-old-end-line": was.endLine }),
    ...(change && { "data-change": change }),
  };
  const props = {
    ...attributes,
    ...lines,
    "data-anchor": id ?? name,
    "data-align": tag === "center" ? "center" : align?.toLowerCase(),
    "data-valign": valign?.toLowerCase(),
  };
  const children = () => child.children.map(draw);
  switch (tag) {
    case "fence":
      return (
        <div {...lines}>
          <Code text={textOf(child)} language={attributes.language} />
        </div>
      );
    case "mermaid":
      return (
        <div {...lines}>
          <FencedDiagram text={textOf(child)} span={span ?? { line: 1, endLine: 1 }} />
        </div>
      );
    case "math": {
      const formula = <Formula tex={textOf(child)} display={!!attributes.display} />;
      if (!attributes.display) return formula;
      return h(span ? "div" : "span", { ...lines, class: "markdown-math", tabIndex: 0 }, formula);
    }
    case "alert":
      return (
        <div {...lines} class="markdown-alert" role="note" data-kind={attributes.kind}>
          <p class="markdown-alert-title">
            <svg class="icon" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
              <path d={ALERT_ICONS[attributes.kind ?? ""]} />
            </svg>
            {attributes.kind?.replace(/./, (first) => first.toUpperCase())}
          </p>
          {children()}
        </div>
      );
    case "table":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div class="markdown-table" tabIndex={0}>
          <table {...props}>{children()}</table>
        </div>
      );
    case "checkbox":
      return <input type="checkbox" disabled checked={attributes.checked !== undefined} aria-label="Done" />;
    case "hr":
      return <hr {...props} class="rule" />;
    case "details":
      return h(tag, { ...props, open: open === undefined ? undefined : true }, children());
    case "a":
      if (attributes.href === undefined) return h("span", props, children());
      return (
        <Link {...props} href={attributes.href}>
          {children()}
        </Link>
      );
    case "picture":
      return child.children.map((inner) => (isTag(inner, "img") ? picture(inner, child) : draw(inner)));
    case "img":
      return picture(child);
    case "source":
      return null;
    default:
      return h(RENAMED[tag] ?? tag, props, ...(child.children.length > 0 ? [children()] : []));
  }
}

function isTag(child: Child, tag: string): child is Part {
  return typeof child !== "string" && child.tag === tag;
}

function picture({ attributes: { src = "", alt = "", title, width, height, align } }: Part, around?: Part) {
  const sourceFor = (mode: string) =>
    around?.children
      .filter((child) => isTag(child, "source"))
      .find(({ attributes }) => attributes.media?.includes(mode))
      ?.attributes.srcset?.split(/\s/)[0];
  const themed = around && { light: sourceFor("light"), dark: sourceFor("dark") };
  const size = { width: width?.replace("px", ""), height: height?.replace("px", "") };
  const drawn = <Picture src={src} alt={alt} title={title} themed={themed} {...size} />;
  return align ? <span data-float={align.toLowerCase()}>{drawn}</span> : drawn;
}
