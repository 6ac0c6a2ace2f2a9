// Lays an earlier version of a text over its present one. It compares what is drawn, so wrapping a paragraph anew or
// numbering a list again changes nothing.

import { diffArrays } from "diff";
import { same } from "../same";
import { BLOCKS } from "./html";
import { type Child, type Part, part, textOf } from "./tree";

/** Past so many differences, the blocks or words of one parent count as all replaced. */
const MOST_EDITS = 500;
/** How far ahead to look for the element that another has replaced. */
const REACH = 20;
/** The share of its words that an element must keep to count as edited, and not replaced. */
const ALIKE = { text: 0.4, container: 0.15 };

const CONTAINERS = /^(ul|ol|table|thead|tbody|details)$/;
const INDIVISIBLE = /^(mermaid|math|img|picture|checkbox)$/;
const VERBATIM = /^(fence|pre|mermaid|math)$/;
/** A word with the space after it. In scripts that have no spaces, each character is one. */
const WORD = /(?:[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}_]+|\S)\s*|\s+/gu;

/** Returns the elements of `now` with those that it has lost, each marked with its `change`. Both trees are used up. */
export function compare(old: Child[], now: Child[]): Child[] {
  return merge(wordsOf(old), wordsOf(now));
}

function wordsOf(children: Child[]): Child[] {
  return children.flatMap<Child>((child) => (typeof child === "string" ? (child.match(WORD) ?? []) : child));
}

const linesOf = (code: Part) =>
  textOf(code)
    .split("\n")
    .map((line) => `${line}\n`);
const partsIn = (children: Child[]) => children.filter((child) => typeof child !== "string");

/** What two elements must share for one to be the other, edited. */
function kindOf(element: Part): string {
  const { id, start, value, open, "data-heading": anchor, ...attributes } = element.attributes;
  const { tag, span } = element;
  // An item's text is a paragraph only in a loose list, and a heading's element depends on those before it.
  const name = tag === "span" && span ? "p" : tag.replace(/^h\d$/, "h");
  return JSON.stringify([name, attributes, columnsOf(element)]);
}

function columnsOf({ tag, children }: Part): number {
  const parts = partsIn(children);
  if (tag === "tr") return parts.length;
  return /^t(able|head|body)$/.test(tag) && parts[0] ? columnsOf(parts[0]) : 0;
}

const contents = new WeakMap<Part, string>();

/** Equal for two words or elements that read the same. */
function contentOf(child: Child): string {
  if (typeof child === "string") return child.trimEnd();
  let content = contents.get(child);
  if (content === undefined) {
    const inside = VERBATIM.test(child.tag) ? [textOf(child)] : wordsOf(child.children).map(contentOf);
    content = `\0${kindOf(child)}${inside.join(" ")}\0`;
    contents.set(child, content);
  }
  return content;
}

function merge(old: Child[], now: Child[]): Child[] {
  const runs = diffArrays(old.map(contentOf), now.map(contentOf), { maxEditLength: MOST_EDITS });
  if (!runs) return joined(replace(old, now));
  const merged: Child[][] = [];
  /** How far both have been merged, and how far they have been read. */
  let [oldDone, nowDone, i, j] = [0, 0, 0, 0];
  for (const run of runs) {
    const [oldStart, nowStart] = [i, j];
    if (!run.added) i += run.count;
    if (!run.removed) j += run.count;
    if (run.added || run.removed) continue;
    // A stray "a" or comma that both have would only chop up a rewritten phrase.
    const amid = oldStart > oldDone && nowStart > nowDone && run !== runs.at(-1);
    if (amid && run.value.join("").length <= 3) continue;

    const kept = now.slice(nowStart, j);
    merged.push(replace(old.slice(oldDone, oldStart), now.slice(nowDone, nowStart)), kept);
    align(old.slice(oldStart, i), kept);
    [oldDone, nowDone] = [i, j];
  }
  merged.push(replace(old.slice(oldDone), now.slice(nowDone)));
  return joined(merged.flat());
}

/** Tells elements that have not changed where they were. */
function align(old: Child[], now: Child[]): void {
  const earlier = partsIn(old);
  for (const [i, element] of partsIn(now).entries()) {
    element.was = earlier[i]?.span;
    align(earlier[i]?.children ?? [], element.children);
  }
}

/** Merges two stretches that have nothing in common but elements that were edited. */
function replace(old: Child[], now: Child[]): Child[] {
  const merged: Child[][] = [];
  let [oldDone, nowDone] = [0, 0];
  for (const [j, child] of now.entries()) {
    if (typeof child === "string") continue;
    const ahead = predecessor(old.slice(oldDone, oldDone + REACH), child);
    if (ahead < 0) continue;
    const i = oldDone + ahead;
    merged.push(swap(old.slice(oldDone, i), now.slice(nowDone, j)), [edit(old[i] as Part, child)]);
    [oldDone, nowDone] = [i + 1, j + 1];
  }
  merged.push(swap(old.slice(oldDone), now.slice(nowDone)));
  return merged.flat();
}

/** The index of the element that another is an edit of, or -1. */
function predecessor(candidates: Child[], element: Part): number {
  if (INDIVISIBLE.test(element.tag)) return -1;
  const kind = kindOf(element);
  const scores = candidates.map((old) =>
    typeof old !== "string" && kindOf(old) === kind ? likeness(old, element) : 0,
  );
  const best = Math.max(0, ...scores);
  return best >= (CONTAINERS.test(element.tag) ? ALIKE.container : ALIKE.text) ? scores.indexOf(best) : -1;
}

const vocabularies = new WeakMap<Part, Set<string>>();

function vocabularyOf(element: Part): Set<string> {
  const all = (child: Child): string[] =>
    typeof child === "string" ? [child.trim()] : wordsOf(child.children).flatMap(all);
  const words =
    vocabularies.get(element) ?? new Set(all(element).filter((word) => /[\p{L}\p{N}]/u.test(word)));
  vocabularies.set(element, words);
  return words;
}

function likeness(old: Part, now: Part): number {
  const [a, b] = [vocabularyOf(old), vocabularyOf(now)];
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}

function edit(old: Part, now: Part): Part {
  const edited = { ...now, was: old.span };
  if (VERBATIM.test(now.tag)) {
    const lines = merge(linesOf(old), linesOf(now));
    Object.assign(edited, { tag: "pre", attributes: { dir: "ltr" }, children: [part("code", {}, lines)] });
  } else if (now.tag === "tr") {
    const cells = partsIn(old.children);
    edited.children = partsIn(now.children).map((cell, i) => edit(cells[i] as Part, cell));
  } else {
    edited.children = compare(old.children, now.children);
  }
  if (now.span && hasOwnChange(edited)) edited.change = "edited";
  return edited;
}

/** Whether anything has changed in an element, other than in the blocks that it holds. */
function hasOwnChange({ children }: Part): boolean {
  return partsIn(children).some((child) => !child.span && (!!child.change || hasOwnChange(child)));
}

/** What was removed, and then what was added. Where blocks of several kinds were replaced one for one, each follows its own. */
function swap(old: Child[], now: Child[]): Child[] {
  const kindsOf = (children: Child[]) =>
    children.map((child) => typeof child !== "string" && child.span && kindOf(child));
  const kinds = kindsOf(old);
  if (kinds.every(Boolean) && new Set(kinds).size > 1 && same(kinds, kindsOf(now)))
    return old.flatMap((block, i) => swap([block], now.slice(i, i + 1)));
  return [...mark(old, "removed"), ...mark(now, "added")];
}

function mark(children: Child[], change: "added" | "removed"): Child[] {
  const marked: Child[] = [];
  let run: Child[] = [];
  const endRun = () => {
    if (run.some((child) => typeof child !== "string" || child.trim()))
      marked.push({ ...part(change === "added" ? "ins" : "del", {}, joined(run)), change });
    else if (change === "added") marked.push(run.join(""));
    run = [];
  };
  for (const child of change === "added" ? children : children.map(retire)) {
    if (typeof child === "string" || !(child.span || BLOCKS.has(child.tag))) run.push(child);
    else {
      endRun();
      marked.push({ ...child, change });
    }
  }
  endRun();
  return marked;
}

/** No link leads to what was removed. A diagram or formula is shown as it was written, so that it can report no problem. */
function retire(child: Child): Child {
  if (typeof child === "string") return child;
  const { id, name, ...attributes } = child.attributes;
  if (attributes["data-heading"]) attributes["data-heading"] = "";
  const retired = { ...child, attributes, was: child.span, children: child.children.map(retire) };
  if (!/^(mermaid|math)$/.test(child.tag)) return retired;
  return { ...retired, tag: child.span ? "fence" : "code", attributes: {} };
}

/** Makes one text of the words that follow each other. */
function joined(children: Child[]): Child[] {
  const all: Child[] = [];
  for (const child of children) {
    const last = all.at(-1);
    if (typeof child === "string" && typeof last === "string") all[all.length - 1] = last + child;
    else if (child) all.push(child);
  }
  return all;
}
