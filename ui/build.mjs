// Builds the page into ui/dist, or into the folder given as the argument. Names are fixed and the output
// depends only on the source, so CI can rebuild it and compare.

import { createHash } from "node:crypto";
import { copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { gzipSync } from "fflate";
import { buildAppFrames } from "./src/apps/build.mjs";
import { buildCanvasTheme } from "./src/canvas-theme/build.mjs";
import { buildFrame, inline } from "./src/html/build.mjs";
import { katexStyles } from "./src/markdown/build.mjs";

const root = fileURLToPath(new URL(".", import.meta.url));
const outdir = resolve(process.argv[2] ?? join(root, "dist"));
const assets = join(outdir, "assets");

/** The theme's CSS variables. They follow the system until data-color-mode says otherwise. */
async function themeCss() {
  const { outputFiles } = await build({
    entryPoints: [join(root, "src/theme/tokens.ts")],
    format: "esm",
    write: false,
  });
  const { tokens } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  /** @param {[string, string][]} variables */
  const declare = (variables) => variables.map(([name, value]) => `${name}:${value}`).join(";");
  const changed = Object.entries(tokens.dark).filter(([name, value]) => value !== tokens.light[name]);
  const dark = `{color-scheme:dark;${declare(changed)}}`;
  return [
    `:root{color-scheme:light;${declare(Object.entries(tokens.light))}}`,
    `:root[data-color-mode=dark]${dark}`,
    `@media (prefers-color-scheme:dark){:root:not([data-color-mode])${dark}}`,
  ].join("\n");
}

/** The heavy libraries, by the name of the one file that each becomes. An export takes only those that it uses. */
const libraries = {
  codemirror: "src/form/codemirror.lib.ts",
  echarts: "src/chart/echarts.lib.ts",
  hljs: "src/code/hljs.lib.ts",
  katex: "src/markdown/katex.lib.ts",
  mermaid: "src/diagram/mermaid.lib.ts",
};

/**
 * Points `import("./name.lib")` at the library's file.
 * @type {import("esbuild").Plugin}
 */
const linkLibraries = {
  name: "libraries",
  setup(bundler) {
    bundler.onResolve({ filter: /\.lib$/ }, ({ path }) => ({
      path: `/assets/${basename(path, ".lib")}.js`,
      external: true,
    }));
  },
};

const MAIN = "src/main.tsx";

/**
 * esbuild makes a file for each set of `import()`s that share some code, which would cut the first paint into dozens.
 * Here every one of them imports the first paint whole, so that it stays one file, which compresses much better.
 * @type {import("esbuild").Plugin}
 */
const keepFirstPaintWhole = {
  name: "first-paint",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import"
        ? { path: relative(root, join(resolveDir, path)), namespace: "lazy" }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./${MAIN}"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: root,
    }));
  },
};

/** @type {import("esbuild").BuildOptions} */
const common = {
  absWorkingDir: root,
  outdir: assets,
  bundle: true,
  minify: true,
  target: ["es2023", "chrome120", "firefox121", "safari17.2"],
  logLevel: "warning",
  plugins: [linkLibraries, katexStyles],
};

/**
 * Writes a split build, in which each `import()` has a file (see src/lazy.tsx). esbuild tells its chunks apart
 * by a hash, for which this puts a number where one is needed.
 * @param {import("esbuild").BuildResult<{ write: false, metafile: true }>} result
 */
async function writeChunks({ outputFiles, metafile }) {
  const hash = /-[A-Z0-9]{8}(?=\.\w+$)/;
  // app.css has the styles of every chunk. The entry's own script would only import the first paint, which takes its name.
  const files = outputFiles.filter(({ path }) =>
    path.endsWith(".css") ? !hash.test(path) : hash.test(path),
  );
  const [firstPaint = ""] = Object.keys(metafile.outputs).filter(
    (path) => metafile.outputs[path]?.inputs[MAIN],
  );
  const names = new Map([[basename(firstPaint), "app.js"]]);
  for (const hashed of files.map(({ path }) => basename(path)).filter((name) => !names.has(name))) {
    let name = hashed.replace(hash, "");
    for (let n = 2; [...names.values()].includes(name); n++) name = hashed.replace(hash, `-${n}`);
    names.set(hashed, name);
  }
  const named = (/** @type {string} */ path) => names.get(basename(path)) ?? basename(path);
  for (const { path, text } of files) {
    // src/chunks.ts may load a file from another folder, and the first paint must still run only once.
    const linked = text
      .replace(
        /\bimport\("(\.\/|\/assets\/)([\w.-]+)"\)/g,
        (_, _folder, file) => `importChunk("${named(file)}")`,
      )
      .replace(
        /"\.\/([\w.-]+\.js)"/g,
        (_, file) => `"${named(file) === "app.js" ? "../0" : "."}/${named(file)}"`,
      );
    await writeFile(join(assets, named(path)), linked);
  }
}

/** Compressed, they add 3 MB less to the binary and cross a slow tunnel sooner. Node's own zlib differs between releases. */
async function writeLibraries() {
  const { outputFiles } = await build({ ...common, entryPoints: libraries, format: "esm", write: false });
  for (const { path, contents } of outputFiles)
    await writeFile(`${path}.gz`, gzipSync(contents, { mtime: 0 }));
}

/** Gives the assets an address that changes with them, since sessions of several releases may share one origin. */
async function writeIndex() {
  const digest = createHash("sha256");
  for (const name of (await readdir(assets)).sort())
    digest.update(name).update(await readFile(join(assets, name)));
  const id = digest.digest("hex").slice(0, 12);
  const index = await readFile(join(root, "src/index.html"), "utf8");
  await writeFile(join(outdir, "index.html"), index.replaceAll('"/assets/', `"/assets/${id}/0/`));
  await writeFile(join(outdir, "build.txt"), id);
}

await rm(assets, { recursive: true, force: true });
await build({ ...common, entryPoints: { boot: "src/theme/boot.ts" }, format: "iife" });
await writeLibraries();
/** @type {import("esbuild").BuildOptions} */
const page = { ...common, format: "esm", banner: { css: await themeCss() } };
const app = await build({
  ...page,
  splitting: true,
  write: false,
  metafile: true,
  entryPoints: { app: MAIN },
  plugins: [linkLibraries, katexStyles, keepFirstPaintWhole],
  // Chromium then compiles the code in the background as it loads, and not during the first draw.
  banner: { ...page.banner, js: "//# allFunctionsCalledOnLoad" },
});
await writeChunks(app);
// An exported file has no server to fetch chunks from.
await build({ ...page, outdir, entryPoints: { export: "src/export/viewer.tsx" } });
await copyFile(join(root, "src/icon.svg"), join(assets, "icon.svg"));
await writeIndex();
await buildFrame(outdir);
await buildAppFrames(outdir);
await buildCanvasTheme(outdir);
await writeFile(join(outdir, "preview.js"), await inline("../preview/script.ts"));
