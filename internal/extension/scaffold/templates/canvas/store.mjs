// The lists: one JSON file for each document id, in an artifacts folder, where they outlive panels and
// reloads. They reach as far as the extension does: one project, one session, or all of the user's work.

import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CanvasError } from "@github/copilot-sdk/extension";

/**
 * @typedef {{id: number, text: string, done: boolean}} Item
 * @typedef {{documentId: string, nextId: number, items: Item[]}} List
 */

const home = process.env.COPILOT_HOME || join(homedir(), ".copilot");
const folder = listsFolder(dirname(fileURLToPath(import.meta.url)));

/** @param {string} own The extension's folder. A copy under another name has lists of its own. */
function listsFolder(own) {
  const scope = dirname(dirname(own));
  if (basename(dirname(scope)) === "session-state") return join(own, "artifacts");
  const artifacts = join(home, "extensions", basename(own), "artifacts");
  if (basename(scope) !== ".github") return artifacts;
  // A project's lists stay out of its repository, and apart from those of other projects.
  const project = dirname(scope);
  const hash = createHash("sha256").update(project).digest("hex").slice(0, 12);
  return join(artifacts, "projects", `${basename(project)}-${hash}`);
}

/** Emits "change:<documentId>" once a list is saved. */
export const changes = new EventEmitter().setMaxListeners(0);

/**
 * @param {string} documentId Safe as a file name, by the canvas's input schema.
 * @returns {List}
 */
export function load(documentId) {
  const file = join(folder, `${documentId}.json`);
  try {
    // TextDecoder drops the byte order mark that some editors add.
    return { ...JSON.parse(new TextDecoder().decode(readFileSync(file))), documentId };
  } catch (thrown) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (thrown);
    if (code === "ENOENT") return { documentId, nextId: 1, items: [] };
    throw new CanvasError("list_unreadable", `Cannot read ${file}: ${message}`);
  }
}

/**
 * Changes a list and saves it. Nothing here awaits, so two changes cannot interleave.
 * @template T
 * @param {string} documentId
 * @param {(list: List) => T} change
 */
function update(documentId, change) {
  const list = load(documentId);
  const result = change(list);
  const file = join(folder, `${documentId}.json`);
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(draft, `${JSON.stringify(list, null, 2)}\n`);
  renameSync(draft, file); // a crash leaves the old list or the new, never half of one
  changes.emit(`change:${documentId}`);
  return result;
}

/**
 * @param {List} list
 * @param {number} id
 */
function find(list, id) {
  const item = list.items.find((item) => item.id === id);
  if (!item) throw new CanvasError("item_not_found", `The list has no item ${id}.`);
  return item;
}

/**
 * @param {string} documentId
 * @param {unknown} text
 */
export function addItem(documentId, text) {
  if (typeof text !== "string" || !text.trim())
    throw new CanvasError("text_empty", "An item needs some text.");
  return update(documentId, (list) => {
    const item = { id: list.nextId++, text: text.trim(), done: false };
    list.items.push(item);
    return item;
  });
}

/**
 * @param {string} documentId
 * @param {number} id
 * @param {boolean} done
 */
export function setDone(documentId, id, done) {
  return update(documentId, (list) => Object.assign(find(list, id), { done }));
}

/**
 * @param {string} documentId
 * @param {number} id
 */
export function removeItem(documentId, id) {
  update(documentId, (list) => list.items.splice(list.items.indexOf(find(list, id)), 1));
}
