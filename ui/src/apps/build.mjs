import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inline, relayDocument } from "../html/build.mjs";

/**
 * Writes what the server puts around an MCP App.
 * @param {string} outdir
 */
export async function buildAppFrames(outdir) {
  await writeFile(join(outdir, "app-relay.html"), relayDocument(await inline("../apps/relay.ts")));
  await writeFile(join(outdir, "app-prelude.js"), await inline("../apps/prelude.ts"));
}
