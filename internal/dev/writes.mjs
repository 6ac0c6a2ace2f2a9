// Runs in the extension's process ahead of its entry file, and lists each file that the process writes,
// before it does, in the file beside this one. watch.go does not take a change to those for an edit.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const { writeSync } = fs;
const list = fs.openSync(new URL("written.jsonl", import.meta.url), "a");
const listed = new Set();

/** @param {unknown} target A path in any of its forms, or a descriptor, whose opening was seen. */
function record(target) {
  if (target instanceof URL && target.protocol === "file:") target = fileURLToPath(target);
  if (typeof target !== "string" && !Buffer.isBuffer(target)) return;
  const path = resolve(String(target));
  if (!listed.has(path)) writeSync(list, `${JSON.stringify(path)}\n`);
  listed.add(path);
}

/** @param {unknown} flags */
const writes = (flags) =>
  typeof flags === "number"
    ? flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)
    : typeof flags === "string" && /[wa+]/.test(flags);

/** Which of its arguments each function changes. @type {Record<string, (args: unknown[]) => unknown[]>} */
const targets = {
  writeFile: ([path]) => [path],
  appendFile: ([path]) => [path],
  createWriteStream: ([path]) => [path],
  unlink: ([path]) => [path],
  rm: ([path]) => [path],
  open: ([path, flags]) => (writes(flags) ? [path] : []),
  rename: ([from, to]) => [from, to],
  copyFile: ([, to]) => [to],
  cp: ([, to]) => [to],
};

for (const [name, changed] of Object.entries(targets)) {
  /** @type {[any, string][]} */
  const forms = [
    [fs, name],
    [fs, `${name}Sync`],
    [fs.promises, name],
  ];
  for (const [owner, form] of forms.filter(([owner, form]) => owner[form])) {
    owner[form] = new Proxy(owner[form], {
      apply(original, self, args) {
        changed(args).forEach(record);
        return Reflect.apply(original, self, args);
      },
    });
  }
}
syncBuiltinESMExports();
