// What every test of a real agent gets: `model`, and a `sandbox` with `easel` on its PATH.

import { writeFileSync } from "node:fs";
import { binary, test as browserTest, expect } from "../easel.js";
import { Model } from "./model/server.js";
import { Sandbox } from "./sandbox.js";
import { Terminal } from "./terminal.js";

export { expect };

/** Leaves a file in the output folder of a test that failed. */
function keepOnFailure(info, name, text) {
  if (info.status === info.expectedStatus) return;
  const path = info.outputPath(name);
  writeFileSync(path, text);
  return info.attach(name, { path });
}

export const test = browserTest.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use, info) => {
    const model = new Model();
    await model.start();
    await use(model);
    model.stop();
    await keepOnFailure(info, "requests.json", JSON.stringify(model.requests, null, 2));
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  sandbox: async ({}, use, info) => {
    const sandbox = new Sandbox();
    sandbox.link("easel", binary);
    await sandbox.run(["git", "init", "--quiet"]);
    await use(sandbox);
    sandbox.remove();
    const transcript = sandbox.programs.map((p) => `$ ${p.command}\n${p.output}`).join("\n");
    await keepOnFailure(info, "terminal.txt", transcript);
  },

  terminal: async ({ sandbox }, use, info) => {
    const terminal = new Terminal(sandbox);
    await use(terminal);
    await keepOnFailure(info, "screen.txt", terminal.screen);
    await terminal.close();
  },
});
