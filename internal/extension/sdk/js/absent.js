// A method that Easel lacks is absent, so that a test for it is truthful. Code that calls it regardless
// gets a TypeError, which says nothing of the cause. This supplies the cause.

/** What was found missing during this turn of the event loop. @type {string | undefined} */
let latest;
const logged = new Set();

/** The language and common libraries look for these on any object. */
const PROBED = new Set(["then", "toJSON", "inspect"]);

/**
 * Returns a view of a tree of methods that notes each lookup of one that is not there.
 * @template {object} T
 * @param {string} path
 * @param {T} methods
 * @returns {T}
 */
export function notingAbsences(path, methods) {
  const entries = Object.entries(methods).map(([name, value]) => [
    name,
    typeof value === "object" ? notingAbsences(`${path}.${name}`, value) : value,
  ]);
  return new Proxy(Object.fromEntries(entries), {
    get(target, name) {
      if (typeof name === "string" && !(name in target) && !PROBED.has(name)) note(`${path}.${name}`);
      return target[name];
    },
  });
}

/** @param {string} path */
function note(path) {
  latest = `${path} is not supported by Easel.`;
  if (!logged.has(path)) console.error(latest);
  logged.add(path);
  setImmediate(() => {
    latest = undefined;
  });
}

/**
 * Returns the absence that a thrown value probably comes of, if any.
 * @param {unknown} thrown
 */
export function absenceBehind(thrown) {
  return thrown instanceof TypeError ? latest : undefined;
}
