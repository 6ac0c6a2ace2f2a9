// The agent's own questions in a chat, and the side conversations that answer an extension's.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./chat/fixture.js";
import { ready } from "./chat/page.js";
import { buttonIn, log } from "./nodes.js";

const question = (page) => page.getByRole("group", { name: /^Scripted agent asks/ });
const options = (...labels) => labels.map((label) => ({ const: label, title: label }));

/** Asks as the agent of a turn does, and resolves to the result. */
const elicit = ({ agent, sessionId }, properties, more) =>
  agent.request("elicitation/create", {
    mode: "form",
    sessionId,
    message: "Which store?",
    requestedSchema: { type: "object", properties },
    ...more,
  });

test("questions in Claude's and Codex's shapes get Other, and a secret is never stored", async ({
  chat,
  page,
}) => {
  const turn = await chat.ask("Plan the storage");
  expect(chat.agent.calls("initialize")[0].clientCapabilities.elicitation).toEqual({ form: {} });

  let result = elicit(turn, {
    question_0: { type: "string", title: "Store", oneOf: options("Postgres", "SQLite") },
    question_0_custom: { type: "string", title: "Other" },
  });
  await expect(question(page).getByRole("radio")).toHaveCount(3);
  await buttonIn(page, "Review").click();
  await page.keyboard.press("2");
  await page.keyboard.press("Control+Enter");
  expect(await result).toEqual({ action: "accept", content: { question_0: "SQLite" } });

  result = elicit(turn, {
    store: {
      type: "string",
      title: "Store",
      oneOf: options("Postgres", "None of the above"),
      _meta: { codex: {} },
    },
    store_note: { type: "string", title: "Note", _meta: { codex: { questionId: "store" } } },
    key: { type: "string", title: "Password", _meta: { codex: { isSecret: true } } },
  });
  await question(page).getByLabel("Password").fill("hunter2-secret");
  await question(page).getByRole("textbox", { name: "Your answer" }).fill("DuckDB");
  expect(
    await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }])),
  ).not.toContain("hunter2");
  await buttonIn(question(page), "Send answer").click();
  expect((await result).content).toEqual({
    store: "None of the above",
    store_note: "DuckDB",
    key: "hunter2-secret",
  });
  await expect(log(page)).toContainText("DuckDB");
  const stored = readdirSync(chat.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join();
  expect(["DuckDB", "hunter2"].filter((word) => stored.includes(word))).toEqual(["DuckDB"]);
});

test("a question ends when its asker stops waiting, and one that cannot be drawn is reported", async ({
  chat,
  page,
}) => {
  const turn = await chat.ask("Plan the storage");
  const store = { store: { type: "string", enum: ["Postgres", "SQLite"] } };

  const withdrawn = elicit(turn, store);
  const requestId = chat.agent.count;
  await expect(question(page)).toBeVisible();
  chat.agent.notify("$/cancel_request", { requestId });
  await withdrawn;
  await expect(question(page)).toHaveCount(0);

  await elicit(turn, { tree: { type: "object" } });
  await expect(log(page)).toContainText(/could not be shown.*"tree" has the type "object"/);

  const ordinary = elicit(turn, store);
  const lasting = elicit(turn, store, { _meta: { codex: { delivery: "async" } } });
  await expect(question(page)).toHaveCount(2);
  await buttonIn(page, "Stop").click();
  expect(await ordinary).toEqual({ action: "cancel" });
  await expect(question(page)).toHaveCount(1);
  await buttonIn(question(page), "Decline").click();
  expect(await lasting).toEqual({ action: "decline" });
});

test("a side question has a restricted conversation of its own, which is refused everything", async ({
  chat,
  page,
}) => {
  chat.extension(
    "tutor",
    `import { joinSession } from "@github/copilot-sdk/extension";
    const session = await joinSession({ commands: [{
      name: "aside", description: "Asks a side question",
      handler: async ({ args }) => session.log("Aside: " + (await session.rpc.ui.ephemeralQuery({ question: args })).answer),
    }] });`,
  );
  await ready(chat);
  const main = await chat.ask("The party is on the pier");
  main.update({
    sessionUpdate: "notice",
    severity: "warning",
    title: "Slow model",
    description: "Try later.",
  });
  await expect(log(page)).toContainText("Slow model: Try later.");

  chat.agent.usesTools = false;
  let side = await chat.ask("/aside Where is the party?");
  expect(chat.agent.opened.mcpServers).toEqual([]);
  expect(chat.agent.calls("session/set_mode")).toEqual([{ sessionId: side.sessionId, modeId: "plan" }]);
  expect(side.text).toMatch(/The party is on the pier.*Where is the party\?$/s);
  expect(await side.tool({ title: "Search the disk", kind: "execute" }).ask()).toBe("no");
  expect(await elicit(side, {})).toEqual({ action: "decline" });
  side.update({ sessionUpdate: "notice", severity: "warning", title: "Not an answer" });
  side.say("On the ", "pier.");
  side.end();
  await expect(log(page).getByText("Aside:")).toHaveText(/Aside: On the pier\.$/);
  await expect(log(page)).not.toContainText(/Search the disk|Not an answer/);

  side = await chat.ask("/aside And when?");
  side.say("At");
  side.end("max_tokens");
  await expect(log(page)).toContainText("stopped before the end of its answer");

  main.end();
  await buttonIn(page, "Chats").click();
  await expect(page.getByRole("dialog")).toContainText("There are none in this project yet");
});
