// Keeps a project's extension from importing code that the user has not agreed to. Easel checks what it can see
// before the process starts. This catches an import whose path is computed, and a file that changes afterwards.

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { isAbsolute, relative, sep } = require("node:path");
const { fileURLToPath } = require("node:url");

/** @type {{ dir: string, project: string, snapshot: string, imports: string, exitCode: number }} */
const guard = JSON.parse(String(process.env.EASEL_CODE_GUARD));
/** @type {Record<string, string>} */
const hashes = JSON.parse(fs.readFileSync(guard.snapshot, "utf8")).files;
const agreedAt = fs.statSync(guard.snapshot).mtimeMs;
const supplied = [__dirname, fs.realpathSync.native(String(process.env.COPILOT_SDK_PATH))];
const checked = new Set();

/** @param {string} path */
function isAgreed(path) {
  const holds = (/** @type {string} */ folder) => path.startsWith(folder + sep);
  if (![guard.dir, guard.project].some(holds) || supplied.some(holds)) return true;
  const name = relative(guard.dir, path).split(sep).join("/");
  if (Object.hasOwn(hashes, name)) {
    return hashes[name] === createHash("sha256").update(fs.readFileSync(path)).digest("hex");
  }
  // Build tools write modules there, to import them at once.
  return fs.statSync(path).ctimeMs <= agreedAt || /(^|\/)node_modules\/\.(cache|vite[^/]*)\//.test(name);
}

/**
 * Ends the process if a module is new or changed, and has Easel count it as the extension's code from now on.
 * @param {string} resolved a URL, a path, or the name of one of Node's own modules
 */
module.exports = (resolved) => {
  const file = resolved.startsWith("file:") ? fileURLToPath(resolved) : resolved;
  if (!isAbsolute(file) || !fs.existsSync(file)) return;
  // A file that is imported again, as with another query, may have changed in between.
  const version = `${fs.statSync(file).ctimeMs} ${file}`;
  if (checked.has(version)) return;
  checked.add(version);
  const path = fs.realpathSync.native(file);
  if (isAgreed(path)) return;
  fs.writeSync(2, `It imports ${path}, which is not as it was when the user trusted it.\n`);
  fs.appendFileSync(guard.imports, `${path}\0`, { mode: 0o600 });
  process.exit(guard.exitCode);
};
