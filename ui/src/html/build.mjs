// Builds frame.html, the relay, and guest.html. Their policy allows only inline code, so each is one file.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/**
 * Returns a source file and its imports as one line.
 * @param {string} name
 * @param {Record<string, string>} [define]
 */
export async function inline(name, define) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(name, import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    target: "es2023",
    // The minifier would put real line breaks in template literals.
    supported: { "template-literal": false },
    define,
  });
  return outputFiles[0].text.trim();
}

/** @param {string} outdir */
export async function buildFrame(outdir) {
  const prelude = `<style>${await inline("guest.css")}</style><script>${await inline("guest.ts")}</script>`;
  const relay = await inline("relay.ts", { PRELUDE: JSON.stringify(prelude) });
  await writeFile(join(outdir, "frame.html"), relayDocument(relay));
  await writeFile(
    join(outdir, "guest.html"),
    `<!doctype html><meta name="color-scheme" content="light dark"><script>${await inline("blank.ts")}</script>\n`,
  );
}

/**
 * A document that is all one frame, which its script makes.
 * @param {string} script
 */
export function relayDocument(script) {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Easel frame</title>
<style>html,body{height:100%;margin:0;overflow:hidden}iframe{display:block;width:100%;border:0}</style>
<body>
<script>${script}</script>
`;
}
