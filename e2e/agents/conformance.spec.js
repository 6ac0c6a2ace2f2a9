// The scenarios of MCP's conformance suite that need none of its own tools, against `easel serve`.

import { join } from "node:path";
import { expect, test } from "./fixtures.js";

for (const scenario of ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]) {
  test(`easel serve passes ${scenario}`, async ({ sandbox }) => {
    sandbox.link("conformance", join(process.env.EASEL_AGENTS_DIR, "node_modules/.bin/conformance"));
    const easel = sandbox.start(["easel", "serve"]);
    await expect.poll(() => easel.output).toMatch(/MCP is at .*\n/);
    const [, url] = easel.output.match(/MCP is at (\S+)/);
    const report = await sandbox.run(["conformance", "server", "--url", url, "--scenario", scenario]);
    expect(report).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  });
}
