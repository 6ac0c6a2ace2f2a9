import { parsePatch, type StructuredPatch, type StructuredPatchHunk, structuredPatch } from "diff";

/** Either unified text, of any number of files, or one file's text before and after. No `oldText` makes it new. */
export type DiffSource = { unified: string } | { path: string; oldText?: string | null; newText: string };

export interface Line {
  kind: "same" | "added" | "removed" | "note";
  text: string;
  /** Its numbers before and after the change. */
  old?: number;
  new?: number;
}

export interface FileDiff {
  path: string;
  /** Such as "new" or "renamed from a.go". */
  remark?: string;
  lines: Line[];
  added: number;
  removed: number;
}

/** Comparing takes time in the square of this. Past it, a file is shown as replaced whole. */
const MOST_EDITS = 1500;

/** Throws if unified text is malformed. */
export function filesOf(source: DiffSource): FileDiff[] {
  if ("unified" in source) {
    const patches = parsed(source.unified).filter(({ hunks, isGit }) => hunks.length > 0 || isGit);
    if (patches.length === 0 && source.unified.trim()) throw new Error("It has no line that starts with @@");
    return patches.map(patched);
  }
  const { path, oldText, newText } = source;
  const [before, after] = [ended(oldText ?? ""), ended(newText)];
  const patch = structuredPatch(path, path, before, after, "", "", { context: 3, maxEditLength: MOST_EDITS });
  return [file(path, oldText == null ? "new" : undefined, patch?.hunks ?? [replaced(before, after)])];
}

/** Models miscount the lines of a hunk, so counts that do not fit are taken again, as by `git apply --recount`. */
function parsed(unified: string): StructuredPatch[] {
  try {
    return parsePatch(unified);
  } catch {
    return parsePatch(`${unified.replaceAll("\r\n", "\n").trimEnd()}\n`.replace(HUNK, recounted));
  }
}

/** A hunk: where it starts before and after the change, and its lines up to the next header. */
const HUNK = /^@@ -(\d+)\S* \+(\d+).*\n((?:(?!--- .*\n\+\+\+ |\n+(?:diff |--- |@@))(?:[-+ \\].*)?\n)*)/gm;

function recounted(_: string, old: string, now: string, lines: string): string {
  const count = (pattern: RegExp) => lines.match(pattern)?.length ?? 0;
  return `@@ -${old},${count(/^[- \n]/gm)} +${now},${count(/^[+ \n]/gm)} @@\n${lines}`;
}

/** The texts are often excerpts, whose missing last newline says nothing about the file. */
function ended(text: string): string {
  return text && !text.endsWith("\n") ? `${text}\n` : text;
}

function replaced(before: string, after: string): StructuredPatchHunk {
  const marked = (text: string, mark: string) =>
    text
      .split("\n")
      .slice(0, -1)
      .map((line) => mark + line);
  const [gone, come] = [marked(before, "-"), marked(after, "+")];
  return { oldStart: 1, oldLines: gone.length, newStart: 1, newLines: come.length, lines: gone.concat(come) };
}

function patched({ oldFileName = "", newFileName = "", hunks, ...is }: StructuredPatch): FileDiff {
  const [from, to] = [oldFileName.replace(/^a\//, ""), newFileName.replace(/^b\//, "")];
  if (is.isDelete || to === "/dev/null") return file(from, "deleted", hunks);
  if (is.isCreate || from === "/dev/null") return file(to, "new", hunks);
  if (is.isRename || is.isCopy) return file(to, `${is.isCopy ? "copied" : "renamed"} from ${from}`, hunks);
  return file(to, is.isBinary ? "binary" : is.newMode && `mode ${is.newMode}`, hunks);
}

function file(path: string, remark: string | undefined, hunks: StructuredPatchHunk[]): FileDiff {
  const diff: FileDiff = { path, remark, lines: [], added: 0, removed: 0 };
  let old = 1;
  for (const hunk of hunks) {
    const skipped = hunk.oldStart - old;
    if (skipped > 0) {
      diff.lines.push({ kind: "note", text: `${skipped} unchanged ${skipped === 1 ? "line" : "lines"}` });
    }
    old = hunk.oldStart;
    let now = hunk.newStart;
    for (const line of hunk.lines) {
      const text = line.slice(1).replace(/\r$/, "");
      switch (line[0]) {
        case "+":
          diff.lines.push({ kind: "added", text, new: now++ });
          diff.added++;
          break;
        case "-":
          diff.lines.push({ kind: "removed", text, old: old++ });
          diff.removed++;
          break;
        case "\\":
          diff.lines.push({ kind: "note", text: text.trim() });
          break;
        default:
          diff.lines.push({ kind: "same", text, old: old++, new: now++ });
      }
    }
  }
  return diff;
}
