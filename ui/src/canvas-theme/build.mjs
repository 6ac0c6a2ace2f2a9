import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/**
 * Writes canvas-theme.js, the script that the proxy adds to each canvas.
 * @param {string} outdir
 */
export async function buildCanvasTheme(outdir) {
  await build({
    entryPoints: [fileURLToPath(new URL("script.ts", import.meta.url))],
    outfile: join(outdir, "canvas-theme.js"),
    format: "iife",
    bundle: true,
    minify: true,
    target: "es2023",
    logLevel: "warning",
  });
}
