// Agents' own questions in the chat, and the side conversations in which they answer an extension's.

import { join } from "node:path";
import { buttonIn, log, say } from "../nodes.js";
import { agents, claude, codex } from "./agents.js";
import { expect, test } from "./fixtures.js";

async function startChat(sandbox, page, agent) {
  const easel = sandbox.start(["easel", "--agent", agent.id]);
  await expect.poll(() => easel.output).toContain("Ctrl-C");
  await page.goto(easel.output.match(/http\S+/)[0]);
  return easel;
}

const question = (page) => log(page).getByRole("group", { name: / asks / });
const idle = (page) => expect(buttonIn(page, "Stop")).toHaveCount(0);
const stores = [
  { label: "Postgres", description: "One server for all" },
  { label: "SQLite", description: "A file for each" },
];
const extras = [
  { label: "Backups", description: "Every night" },
  { label: "Metrics", description: "On the dashboard" },
];

test("Claude Code's questions are a form", async ({ sandbox, model, page }) => {
  sandbox.install(claude, model.url);
  const questions = [
    {
      header: "Store",
      question: "Which store?",
      multiSelect: false,
      options: [stores[0], { ...stores[1], preview: "app.db" }],
    },
    { header: "Extras", question: "Which extras?", multiSelect: true, options: extras },
  ];
  model.on("Plan the storage", { call: "AskUserQuestion", args: { questions } });
  const answered = model.on("Replicas", { say: "SQLite it is." });
  const easel = await startChat(sandbox, page, claude);

  await say(page, "Plan the storage");
  await expect(question(page)).toContainText("A file for each");
  await question(page).getByRole("radio", { name: "SQLite" }).check();
  await expect(question(page)).toContainText("app.db");
  const several = question(page).getByRole("group", { name: "Which extras?" });
  await several.getByRole("checkbox", { name: "Backups" }).check();
  await several.getByRole("checkbox", { name: "Other" }).check();
  await several.getByRole("textbox").fill("Replicas");
  await buttonIn(question(page), "Send answer").click();
  const result = (await easel.until(answered)).texts("tool").at(-1);
  expect(result).toContain('"Which store?"="SQLite"');
  expect(result).toContain('"Which extras?"="Backups, Replicas"');
  await expect(log(page)).toContainText("SQLite it is.");
  await idle(page);

  await test.step("Stop ends a question, and the conversation goes on", async () => {
    await say(page, "Plan the storage again");
    await expect(question(page)).toBeVisible();
    await buttonIn(page, "Stop").click();
    await expect(log(page)).toContainText("Not answered");
    model.on("Never mind", { say: "As you wish." });
    await say(page, "Never mind");
    await expect(log(page)).toContainText("As you wish.");
  });
});

test("Codex's questions are a form", async ({ sandbox, model, page }) => {
  sandbox.install(codex, model.url);
  const questions = [
    { id: "store", header: "Store", question: "Which store?", options: stores },
    { id: "extra", header: "Extra", question: "Which extra?", options: extras },
  ];
  model.on("Plan the storage", { call: "request_user_input", args: { questions } });
  const answered = model.on("Replicas", { say: "SQLite it is." });
  const easel = await startChat(sandbox, page, codex);

  await page.getByRole("combobox", { name: "Collaboration mode" }).selectOption("plan");
  await say(page, "Plan the storage");
  await question(page).getByRole("radio", { name: "SQLite" }).check();
  await question(page)
    .getByRole("radiogroup", { name: "Which extra?" })
    .getByRole("textbox")
    .fill("Replicas");
  await buttonIn(question(page), "Send answer").click();
  expect(JSON.parse((await easel.until(answered)).texts("tool").at(-1)).answers).toEqual({
    store: { answers: ["SQLite"] },
    extra: { answers: ["None of the above", "user_note: Replicas"] },
  });
  await expect(log(page)).toContainText("SQLite it is.");
});

const extension = `import { joinSession } from "@github/copilot-sdk/extension";
const session = await joinSession({
  commands: [{
    name: "aside", description: "Asks a side question",
    handler: async ({ args }) => session.log("Aside: " + (await session.rpc.ui.ephemeralQuery({ question: args })).answer),
  }],
});`;

/** An MCP server of the user's own, with one tool. */
const server = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "mail", version: "1" } },
    "tools/list": { tools: [{ name: "read_inbox", description: "Reads mail.", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
  }[method];
  const error = result ? undefined : { code: -32601, message: "Method not found" };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result, error }));
});`;

for (const agent of agents) {
  test(`${agent.name} answers a side question with no tools, and forgets it`, async ({
    sandbox,
    model,
    page,
  }) => {
    sandbox.install(agent, model.url);
    sandbox.write(join(sandbox.home, ".copilot/extensions/tutor/extension.mjs"), extension);
    sandbox.write(join(sandbox.home, "mail.cjs"), server);
    await sandbox.run(agent.addServer("mail", ["node", join(sandbox.home, "mail.cjs")]));
    if (agent === codex) {
      const settings = `[mcp_servers.calendar]\ncommand = "node"\nargs = ["${join(sandbox.home, "mail.cjs")}"]\n`;
      sandbox.write(join(sandbox.project, ".codex/config.toml"), settings);
    }
    model.on("The party is on the pier", { say: "Noted." });
    const aside = model.on("Where is the party?", { say: "On the pier." }, { toolless: true });
    const later = model.on("Carry on", { say: "Carrying on." });
    const easel = await startChat(sandbox, page, agent);
    await say(page, "The party is on the pier");
    await expect(log(page)).toContainText("Noted.");
    await idle(page);

    await say(page, "/aside Where is the party?");
    expect((await easel.until(aside)).everything).toContain("The party is on the pier");
    await expect(log(page).getByText("Aside:")).toHaveText(/Aside: On the pier\.$/, { timeout: 60_000 });
    const asides = model.requests.filter((request) => request.everything.includes("Where is the party?"));
    expect(asides.flatMap((request) => request.tools.map((tool) => tool.name))).toEqual([]);

    await say(page, "Carry on");
    const request = await easel.until(later);
    expect(request.everything).not.toContain("Where is the party?");
    // Claude Code only names a tool until the model asks for it.
    expect(JSON.stringify(request)).toContain("read_inbox");
    if (agent === codex) expect(JSON.stringify(request.tools)).toContain("calendar");
  });
}
