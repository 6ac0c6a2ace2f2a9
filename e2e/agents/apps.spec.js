// A server with an MCP App, behind `easel setup AGENT --wrap`.

import { join, resolve } from "node:path";
import { buttonIn, log, say } from "../nodes.js";
import { agents, claude } from "./agents.js";
import { expect, test } from "./fixtures.js";
import { askTheUser, install, launch, readHome } from "./habits.js";

const SERVER = ["node", resolve("e2e/app-server.js")];
const MESSAGE = '{"source":"app","server":"shop","tool":"orders"}';
// Claude Code would otherwise leave the model to search for the server's tools.
const ALL_TOOLS = { ENABLE_TOOL_SEARCH: "false" };

/** How a user adds a server on HTTP, whose token is in the variable SHOP_TOKEN. */
const inJson = (file, list, entry) => ({
  add(sandbox, url) {
    const settings = JSON.parse(readHome(sandbox, file) ?? "{}");
    sandbox.write(join(sandbox.home, file), { ...settings, [list]: { shop: entry(url) } });
  },
});
const bearer = (placeholder) => ({ Authorization: `Bearer ${placeholder}` });
const headers = bearer(`\${SHOP_TOKEN}`);
const remotes = {
  claude: inJson(".claude.json", "mcpServers", (url) => ({ type: "http", url, headers })),
  codex: {
    add: (sandbox, url) =>
      sandbox.run(["codex", "mcp", "add", "shop", "--url", url, "--bearer-token-env-var", "SHOP_TOKEN"]),
  },
  gemini: inJson(".gemini/settings.json", "mcpServers", (httpUrl) => ({ httpUrl, headers })),
  opencode: inJson(".config/opencode/opencode.json", "mcp", (url) => ({
    type: "remote",
    url,
    headers: bearer("{env:SHOP_TOKEN}"),
  })),
  copilot: inJson(".copilot/mcp-config.json", "mcpServers", (url) => ({
    type: "http",
    url,
    headers,
    tools: ["*"],
  })),
};

/** Presses the button in the app, once that shows the call's result. */
async function ship(page) {
  const app = page.frameLocator(".app iframe").frameLocator("iframe");
  await expect(app.locator("output")).toHaveText('orders {"day":1}');
  await app.getByRole("button", { name: "Ship" }).click();
}

test("Claude Code calls an app's tool in its terminal, and is woken by its message", async ({
  sandbox,
  model,
  terminal,
  page,
}) => {
  install(claude, { sandbox, model });
  Object.assign(sandbox.env, ALL_TOOLS);
  await sandbox.run(claude.addServer("shop", SERVER));
  await sandbox.run(["easel", "setup", "claude"]);
  await sandbox.run(["easel", "setup", "claude", "--wrap", "shop"]);
  await launch(claude, { sandbox, model, terminal }, "--allowedTools", "mcp__shop");

  const prompted = model.on("Show the orders", { call: "orders", args: { day: 1 } });
  const shown = model.on('"app":"Orders"', { say: "They are on the page." });
  const woken = model.on(MESSAGE, { say: "Shipping now." });
  expect((await terminal.enter("Show the orders", prompted)).tool("refresh")).toBeUndefined();
  const result = (await shown).texts("tool").join();
  await page.goto(result.match(/"page":"(.*?)"/)[1]);
  await terminal.shows("They are on the page.");
  await expect(page.getByRole("status").filter({ hasText: claude.name })).toContainText("is idle");

  await ship(page);
  expect((await woken).texts("user").join()).toContain("Ship it");
  await terminal.shows("Shipping now.");
});

for (const agent of agents) {
  test(`${agent.name} has a wrapped server on HTTP in the chat`, async ({ sandbox, model, page }) => {
    sandbox.install(agent, model.url);
    Object.assign(sandbox.env, ALL_TOOLS, { SHOP_TOKEN: "s3cret" });
    const server = sandbox.start([...SERVER, "--http", "s3cret"]);
    await expect.poll(() => server.stdout).toContain("/mcp");
    await remotes[agent.id].add(sandbox, server.stdout.trim());
    await sandbox.run(["easel", "setup", agent.id, "--wrap", "shop"]);

    const easel = sandbox.start(["easel", "--agent", agent.id]);
    await expect.poll(() => easel.output).toContain("Ctrl-C");
    await page.goto(easel.output.match(/http\S+/)[0]);
    await askTheUser(agent, page);
    // An agent may take a prompt before its servers have connected.
    await expect(async () => {
      const heard = model.on("Hello", { say: "Hello." });
      await say(page, "Hello");
      expect((await easel.until(heard)).tool("orders")).toBeDefined();
    }).toPass({ timeout: 60_000 });
    const wrappers = (await sandbox.run(["ps", "-eww", "-o", "args"])).match(/^.*easel wrap.*$/gm);
    expect(wrappers.join()).not.toContain("s3cret");

    model.on("Show the orders", { call: "orders", args: { day: 1 } });
    model.on('"app":"Orders"', { say: "They are on the page." });
    const woken = model.on(MESSAGE, { say: "Shipping now." });
    await say(page, "Show the orders");
    const allow = page.getByRole("button", { name: /^(allow|yes)/i, disabled: false }).first();
    await expect(allow.or(log(page).getByText("They are on the page.")).first()).toBeVisible();
    if (await allow.isVisible()) await allow.click();
    await expect(log(page)).toContainText("They are on the page.");
    await expect(buttonIn(page, "Stop")).toHaveCount(0);

    await ship(page);
    expect((await easel.until(woken)).texts("user").join()).toContain("Ship it");
    await expect(log(page)).toContainText("Shipping now.");
  });
}
