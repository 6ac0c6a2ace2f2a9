// Starts one extension. Old versions of Node must be able to parse this file, to say that they are too old.

/**
 * @param {string} method
 * @param {object} params
 */
function notify(method, params) {
  const body = JSON.stringify({ jsonrpc: "2.0", method, params });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

/** @param {NodeJS.ErrnoException} error */
function report(error) {
  if (process.listenerCount("uncaughtException") > 0) return; // the extension means to survive it
  notify("easel.threw", { message: String(error), code: String(Object(error).code) });
}

/**
 * Under Copilot every method of session.rpc answers, so code may leave a call with no catch. That Easel refuses
 * one is in the log already, and no reason to end the process.
 * @param {any} reason
 */
function spareRefusal(reason) {
  const refused = Object(reason).code === -32601 && / is not supported by Easel/.test(reason.message);
  if (refused || process.listenerCount("unhandledRejection") > 1) return;
  // Any other is left to Node, whose report shows where it was thrown.
  process.off("unhandledRejection", spareRefusal);
  Promise.reject(reason);
  setImmediate(() => process.on("unhandledRejection", spareRefusal));
}

/**
 * Makes both names of the SDK resolve to the given folder, ahead of any node_modules, and shows
 * the guard, if there is one, whatever else is resolved.
 * @param {string} folder
 */
async function redirectSDK(folder) {
  /** @type {any} */
  const Module = require("node:module");
  const { join } = require("node:path");
  const { pathToFileURL } = require("node:url");
  const paths = new Map([
    ["@github/copilot-sdk", join(folder, "index.js")],
    ["@github/copilot-sdk/extension", join(folder, "extension.js")],
  ]);
  const urls = new Map([...paths].map(([name, path]) => [name, pathToFileURL(path).href]));
  const guard = process.env.EASEL_CODE_GUARD && join(__dirname, "guard.cjs");
  const check = guard ? require(guard) : () => {};
  const checked = (/** @type {any} */ resolved) => {
    check(resolved.url || resolved);
    return resolved;
  };

  /**
   * @param {any} owner
   * @param {string} method
   * @param {Map<string, string>} targets
   */
  const redirect = (owner, method, targets) => {
    const resolve = owner[method].bind(owner);
    owner[method] = (/** @type {string} */ name, /** @type {unknown[]} */ ...rest) =>
      checked(resolve(targets.get(name) || name, ...rest));
  };

  if (Module.registerHooks) {
    Module.registerHooks({
      /** @type {(name: string, context: object, next: Function) => object} */
      resolve: (name, context, next) =>
        urls.has(name) ? { url: urls.get(name), shortCircuit: true } : checked(next(name, context)),
    });
  } else {
    redirect(Module, "_resolveFilename", paths);
    try {
      // The versions without registerHooks no longer change, and their public hook starts a thread
      // that every import then has to cross. So reach for the loader itself first.
      const internal = "internal/modules/esm/loader";
      redirect(require(internal).getOrInitializeCascadedLoader(), "defaultResolve", urls);
    } catch (_) {
      const hook = `const urls = new Map(${JSON.stringify([...urls])});
      ${guard ? `import check from ${JSON.stringify(pathToFileURL(guard).href)};` : "const check = () => {};"}
      export async function resolve(name, context, next) {
        const resolved = await next(urls.get(name) ?? name, context);
        check(resolved.url);
        return resolved;
      }`;
      Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
    }
  }
  // A Node that cannot require an ES module still finds one that is in its cache.
  if (!Object(process.features).require_module) {
    for (const path of paths.values()) {
      Module._cache[path] = { exports: await import(pathToFileURL(path).href), loaded: true };
    }
  }
}

function start() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 6)) {
    notify("easel.threw", { message: process.versions.node, code: "NODE_TOO_OLD" });
    return;
  }
  notify("easel.started", { version: process.versions.node });
  process.on("uncaughtExceptionMonitor", report);
  process.on("unhandledRejection", spareRefusal);
  // Processes that the extension forks do not inherit the flag that redirectSDK needs.
  process.execArgv = process.execArgv.filter((flag) => flag !== "--expose-internals");
  Object.assign(console, new console.Console(process.stderr));

  const load = (/** @type {string} */ path) => import(require("node:url").pathToFileURL(path).href);
  const [preload] = process.argv.splice(2);
  redirectSDK(String(process.env.COPILOT_SDK_PATH))
    .then(() => preload && load(preload))
    .then(() => load(String(process.env.EXTENSION_PATH)))
    .then(
      () => notify("easel.loaded", {}),
      (error) => {
        // An extension that did not load must end, whatever handlers it has set. Node's own report
        // is the only one that shows where a syntax error is.
        process.removeAllListeners("uncaughtException").removeAllListeners("unhandledRejection");
        throw error;
      },
    );
}

start();
