// The official examples, unmodified.

import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { binary, expect, test } from "../easel.js";

/** The starter apps ask their server for the time again, and send a message. */
async function useStarter(app, easel) {
  const time = app.getByText(/^20\d\d-/);
  const first = await time.textContent();
  await app.getByRole("button", { name: "Get Server Time" }).click();
  await expect(time).not.toHaveText(first);
  await app.getByRole("button", { name: "Send Message" }).click();
  expect(await easel.wait()).toContain('"source":"app"');
}

const shows = (selector) => (app) => expect(app.locator(selector).first()).toBeAttached();

/** Each server's tool, and what to do with its app. */
const EXAMPLES = {
  ...Object.fromEntries(
    ["vanillajs", "react", "vue", "preact", "solid"].map((kind) => [
      `basic-${kind}`,
      ["get-time", useStarter],
    ]),
  ),
  "budget-allocator": ["get-budget-data", shows("[data-category-id=engineering]")],
  "cohort-heatmap": ["get-cohort-data", shows("[class*=cohortName]")],
  "system-monitor": ["get-system-info", shows("#memory-bar-fill[style*=width]")],
  threejs: ["show_threejs_scene", shows("canvas[data-engine]")],
  transcript: ["transcribe", shows("#start-btn")],
  pdf: ["display_pdf", (app) => expect(app.locator("#text-layer")).toContainText("Quarterly report")],
};

for (const [name, [tool, use]] of Object.entries(EXAMPLES)) {
  test(name, async ({ easel, page }, { outputDir }) => {
    const files = name === "pdf" ? [join(easel.project, "report.pdf")] : [];
    for (const path of files) {
      await page.setContent("<h1>Quarterly report</h1>");
      await page.pdf({ path });
    }
    await easel.start();
    const server = join(
      process.env.EASEL_APPS_DIR,
      `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
    );
    const args = ["wrap", "--", process.execPath, server, "--stdio", ...files];
    const client = new Client({ name: "e2e", version: "1" });
    await client.connect(
      new StdioClientTransport({
        command: binary,
        args,
        cwd: easel.project,
        env: easel.env,
        stderr: "ignore",
      }),
    );
    await client.listTools();
    const { content } = await client.callTool({ name: tool, arguments: { url: files[0] } });
    await page.goto(JSON.parse(content.at(-1).text).page);
    await use(page.frameLocator(".app iframe").frameLocator("iframe"), easel);
    await expect(page.getByRole("tab")).toHaveCount(1);
    await page.screenshot({ path: join(outputDir, "app.png") });
    await client.close();
  });
}
