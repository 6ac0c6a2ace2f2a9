// Builds the page into ui/dist, or into the folder given as the argument. Names are fixed and the output
// depends only on the source, so CI can rebuild it and compare.

import { copyFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildCanvasTheme } from "./src/canvas-theme/build.mjs";
import { buildFrame } from "./src/html/build.mjs";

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

/** @type {import("esbuild").BuildOptions} */
const common = {
  absWorkingDir: root,
  outdir: assets,
  bundle: true,
  minify: true,
  target: ["es2023", "chrome120", "firefox121", "safari17.2"],
  logLevel: "warning",
};

await rm(assets, { recursive: true, force: true });
await build({ ...common, entryPoints: { boot: "src/theme/boot.ts" }, format: "iife" });
await build({
  ...common,
  entryPoints: { app: "src/main.tsx" },
  format: "esm",
  banner: { css: await themeCss() },
});
await copyFile(join(root, "src/icon.svg"), join(assets, "icon.svg"));
await copyFile(join(root, "src/index.html"), join(outdir, "index.html"));
await buildFrame(outdir);
await buildCanvasTheme(outdir);
