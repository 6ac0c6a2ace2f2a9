// Naming an element of a document, and finding it again in a later version.
//
// An element is known by clues, each of which fitted it alone when it was pinned. The first that still fits just one
// element finds it. Its position among its siblings is no clue once the document has changed, since another element
// may have taken that.

/** How many characters of an element's text count. */
const TEXT_LENGTH = 80;
/** How far up a heading is looked for, to tell apart elements that have the same text. */
const LEVELS = 6;
/** A selector for the agent has this many steps at most. */
const STEPS = 6;

export interface Clue {
  /** A selector. */
  is: string;
  text?: string;
  /** Its first text, such as a card's heading. */
  first?: string;
  /** The first text beside it, in the ancestor so many levels up. */
  near?: [levels: number, text: string];
}

function* textsIn(element: Element, except?: Element): Generator<string> {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement: parent } = walker.currentNode as Text;
    if (/\S/.test(data) && !parent?.matches("script, style, textarea") && !except?.contains(parent))
      yield data
        .slice(0, 100 * TEXT_LENGTH)
        .replace(/\s+/g, " ")
        .trim();
  }
}

function firstText(element: Element, except?: Element): string {
  return textsIn(element, except).next().value?.slice(0, TEXT_LENGTH) ?? "";
}

/** The start of what an element says, or else of what it is called. What the user typed is never part of it. */
export function textOf(element: Element): string {
  let text = "";
  for (const more of textsIn(element)) {
    text += text ? ` ${more}` : more;
    if (text.length > TEXT_LENGTH) break;
  }
  const names = ["aria-label", "alt", "placeholder", "title"];
  if (element.matches("input:is([type=submit], [type=button], [type=reset])")) names.unshift("value");
  const label = (element as HTMLInputElement).labels?.[0];
  text ||= (label && firstText(label)) || names.map((name) => element.getAttribute(name)).find(Boolean) || "";
  return text.length > TEXT_LENGTH ? `${text.slice(0, TEXT_LENGTH).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

function nearText(element: Element, levels: number): string {
  let around: Element | null = element;
  for (let i = 0; i < levels; i++) around = around?.parentElement ?? null;
  return around ? firstText(around, element) : "";
}

function fitting({ is, text, first, near }: Clue): Element[] {
  return [...document.querySelectorAll(is)].filter(
    (element) =>
      (text === undefined || textOf(element) === text) &&
      (first === undefined || firstText(element) === first) &&
      (near === undefined || nearText(element, near[0]) === near[1]),
  );
}

export function find(clues: Clue[]): Element | undefined {
  for (const clue of clues) {
    const [element, other] = fitting(clue);
    if (element && !other) return element;
  }
  return undefined;
}

/** A name with a digit or a sign is likely to be counted out or generated, and to go to another element next time. */
const isChosen = (name: string | null): name is string => !!name && /^[a-z][a-z_-]{0,59}$/i.test(name);

const tagOf = (element: Element) => CSS.escape(element.localName);

function kindOf(element: Element): string {
  return [tagOf(element), ...[...element.classList].filter(isChosen).slice(0, 2)].join(".");
}

/** Selectors by the names that its author gave it. */
function namesOf(element: Element): string[] {
  return ["id", "data-testid", "name"].flatMap((attribute) => {
    const name = element.getAttribute(attribute);
    if (!isChosen(name)) return [];
    return attribute === "id" ? `#${name}` : `${tagOf(element)}[${attribute}="${name}"]`;
  });
}

export function cluesOf(element: Element): Clue[] {
  if (element.contains(document.body)) return [];
  const [tag, kind, text, first] = [tagOf(element), kindOf(element), textOf(element), firstText(element)];
  const fitsAlone = (clue: Clue) => find([clue]) === element;
  const isNested = (other: Element) => other.contains(element) || element.contains(other);
  const beside = Array.from(
    { length: LEVELS },
    (_, i): Clue => ({ is: text ? tag : kind, text, near: [i + 1, nearText(element, i + 1)] }),
  );
  const clues: (Clue | false)[] = [
    ...namesOf(element).map((is) => ({ is })),
    beside.find((clue) => clue.near?.[1] && fitsAlone(clue)) ?? false,
    !!text && { is: tag, text },
    // Classes tell it from its wrappers. Among equals, one such as "active" may pass to another.
    (!text || fitting({ is: tag, text }).every(isNested)) && { is: kind, text },
    // A card whose other contents have changed, and words that are now in another kind of element.
    !!first && first !== text && { is: kind, first },
    !!text && { is: "body :not(:has(*))", text },
  ];
  return clues.filter((clue): clue is Clue => !!clue && fitsAlone(clue));
}

function stepTo(element: Element): string {
  const [name] = namesOf(element);
  const step =
    name ?? (element.id && element.id.length < 60 ? `#${CSS.escape(element.id)}` : kindOf(element));
  const siblings = [...(element.parentElement?.children ?? [])];
  if (siblings.filter((other) => other.matches(step)).length < 2) return step;
  const ofType = siblings.filter(({ localName }) => localName === element.localName);
  return `${step}:nth-of-type(${ofType.indexOf(element) + 1})`;
}

/**
 * What the agent is told of an element. Where others have the same text, the words beside it tell which it is, as a
 * position in a selector no longer does after an edit.
 */
export function descriptionOf(element: Element, text: string | undefined, clues: Clue[]): string {
  const hasNamesakes = namesOf(element).length === 0 && fitting({ is: tagOf(element), text }).length > 1;
  const near = hasNamesakes && clues.find((clue) => clue.near)?.near?.[1];
  return [selectorOf(element), text && `"${text}"`, near && `near "${near}"`].filter(Boolean).join(" ");
}

/** A short selector that fits only this element, unless that would take too many steps. */
function selectorOf(element: Element): string {
  const steps: string[] = [];
  for (let at: Element | null = element; at && steps.length < STEPS; at = at.parentElement) {
    steps.unshift(stepTo(at));
    if (document.querySelectorAll(steps.join(" > ")).length === 1) break;
  }
  return steps.join(" > ");
}

/** A selector by position alone, which holds while the document is the same. */
export function pathOf(element: Element): string {
  const parent = element.parentElement;
  if (!parent) return ":root";
  return `${pathOf(parent)}>:nth-child(${[...parent.children].indexOf(element) + 1})`;
}
