// A chat owns its canvas: each conversation comes back whole, on any day, whatever becomes of the agent.

import { existsSync, mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./chat/fixture.js";
import { ready, rows } from "./chat/page.js";
import { button, buttonIn, clicked, log, message, panel, tab } from "./nodes.js";

const chunk = (sessionUpdate, text) => ({ sessionUpdate, content: { type: "text", text } });
const filesIn = (dir) => (existsSync(dir) ? readdirSync(dir, { recursive: true }) : []);

/** Has a turn in which the agent draws a button, always under the same id. */
async function draw(chat, prompt, label) {
  const turn = await chat.ask(prompt);
  await turn.call("render_ui", { surface_id: "plan", component: button(label, "go") });
  turn.say(`Press ${label}.`);
  turn.end();
  await expect(buttonIn(chat.page, "Copy reply")).toBeAttached();
  await expect(buttonIn(panel(chat.page), label)).toBeVisible();
  return turn;
}

async function fromChats(page, name) {
  await buttonIn(page, "Chats").click();
  await page.getByRole("dialog").getByRole("button", { name }).click();
}

async function expectEmpty(page) {
  await expect(page.getByText("What shall we work on?")).toBeVisible();
  await expect(page.getByRole("tab")).toHaveCount(0);
}

/** Expects what `draw` left, once, and that its button still reaches its conversation. */
async function expectWhole(chat, turn, label) {
  await expect(rows(chat.page)).toHaveText([new RegExp(`^${turn.text}`), new RegExp(`Press ${label}\\.`)]);
  await buttonIn(panel(chat.page), label).click();
  const next = await chat.agent.turn();
  expect([next.sessionId, next.text]).toEqual([turn.sessionId, clicked("plan", "go", label)]);
  next.end();
  await expect(rows(chat.page)).toHaveCount(3);
}

test("a new conversation has an empty canvas, and each comes back whole", async ({ chat, page }) => {
  const first = await draw(chat, "About the cache", "Flush");
  await fromChats(page, "New conversation");
  await expectEmpty(page);
  const second = await draw(chat, "About the queue", "Drain");
  expect(second.sessionId).not.toBe(first.sessionId);

  await fromChats(page, "About the cache");
  await expectWhole(chat, first, "Flush");
  chat.agent.replaysLate = true;
  await fromChats(page, "About the queue");
  await expectWhole(chat, second, "Drain");
});

async function stopUntilNextDay(chat) {
  await chat.stop();
  await expect(chat.page.getByRole("alert")).toContainText("Reconnecting");
  const yesterday = new Date(Date.now() - 20 * 3600_000);
  for (const path of filesIn(chat.env.EASEL_HOME))
    utimesSync(join(chat.env.EASEL_HOME, path), yesterday, yesterday);
}

test("next day the old tab comes back to life, and yesterday's conversation resumes", async ({
  chat,
  page,
}) => {
  const turn = await draw(chat, "About the cache", "Flush");
  await stopUntilNextDay(chat);
  await chat.launch();
  await expectEmpty(page);
  await fromChats(page, "About the cache");
  await expectWhole(chat, turn, "Flush");
});

test("a tab that revives into a new chat keeps unsent words in sight, and a click for its own chat", async ({
  chat,
  page,
}) => {
  const turn = await draw(chat, "About the cache", "Flush");
  await stopUntilNextDay(chat);
  const box = page.getByRole("textbox", { name: "Message" });
  await buttonIn(panel(page), "Flush").click();
  await box.fill("Good morning");
  await box.press("Enter");
  await expect(message(page, "Good morning")).toContainText("Sends when Easel is back");
  await box.fill("And also");

  await chat.launch();
  await expectEmpty(page);
  await expect(box).toHaveValue("Good morning\nAnd also");
  await expect(page.getByRole("alert")).toContainText(/Flush.*another conversation/);
  await fromChats(page, "About the cache");
  const next = await chat.agent.turn();
  expect([next.sessionId, next.text]).toEqual([turn.sessionId, clicked("plan", "go", "Flush")]);
  await expect(box).toHaveValue("");
});

for (const replaysLate of [false, true]) {
  const when = replaysLate ? "after" : "before";
  test(`history that only the agent has is imported once, sent ${when} its answer`, async ({
    chat,
    page,
  }) => {
    const history = [
      chunk("user_message_chunk", "Why is it "),
      chunk("user_message_chunk", "slow?"),
      chunk("agent_message_chunk", "The cache "),
      chunk("agent_message_chunk", "is cold."),
      chunk("user_message_chunk", "Warm it"),
      chunk("agent_message_chunk", "It is warm."),
    ];
    chat.agent.sessions.set("terminal", { title: "From the terminal", history });
    chat.agent.replaysLate = replaysLate;
    await ready(chat);
    const wake = chat.agent.hang();
    await fromChats(page, "From the terminal");
    await expect.poll(() => chat.agent.calls("initialize")).toHaveLength(2);
    await expect(page.getByText("Starting the agent")).toBeVisible();
    await chat.type("Thanks");
    await expect(message(page, "Thanks")).toContainText("Waiting");
    wake();

    const turn = await chat.agent.turn();
    expect([turn.sessionId, turn.text]).toEqual(["terminal", "Thanks"]);
    turn.say("Welcome.");
    turn.end();
    const whole = [
      /^Why is it slow\?D/,
      /The cache is cold\.Copy$/,
      /^Warm itD/,
      /It is warm\.Copy$/,
      /^ThanksD/,
      /Welcome\.Copy$/,
    ];
    await expect(rows(page)).toHaveText(whole);

    await chat.stop();
    await chat.start();
    await chat.ask("Again");
    await expect(rows(page)).toHaveText([...whole, /^Again/]);
  });
}

for (const [how, args] of [
  ["on the page", ["chat"]],
  ["by --agent", ["--agent", "tour"]],
]) {
  test(`the tour, picked ${how}, leaves nothing`, async ({ chat, page }) => {
    Object.assign(chat.env, { COPILOT_HOME: join(chat.root, "copilot"), TMPDIR: join(chat.root, "tmp") });
    mkdirSync(chat.env.TMPDIR);
    await chat.start(args);
    if (args[0] === "chat") await page.getByRole("button", { name: /^Scripted tour/ }).click();
    await buttonIn(log(page), "A form").click();
    await expect(tab(page, "Release")).toBeVisible();
    await expect(buttonIn(page, "Stop")).toHaveCount(0);
    await buttonIn(log(page), "An extension").click();
    const question = page.getByRole("group", { name: /\?$/ });
    await buttonIn(question.filter({ hasText: "extensions_manage" }), "Allow").click();
    await expect(question).toContainText("extensions_reload");
    await chat.stop();

    const { EASEL_HOME, COPILOT_HOME, TMPDIR } = chat.env;
    expect([join(EASEL_HOME, "projects"), COPILOT_HOME, TMPDIR, chat.project].flatMap(filesIn)).toEqual([]);
  });
}

test("a crash stays in the timeline, and a command typed meanwhile goes alone", async ({ chat, page }) => {
  await draw(chat, "Hello", "Go");
  chat.agent.crash();
  await expect(log(page).getByRole("alert")).toContainText("The conversation is kept");
  for (const text of ["/compact", "Go on"]) await chat.type(text);
  await expect(message(page, "Waiting")).toHaveCount(2);
  await buttonIn(page, "Restart").click();
  for (const text of ["/compact", "Go on"]) {
    const turn = await chat.agent.turn();
    expect(turn.text).toBe(text);
    turn.end();
  }
  await page.reload();
  await expect(log(page).getByText(/ stopped\..*exit status 3/)).toHaveCount(1);
});

test("an agent that cannot resume is not said to keep the conversation", async ({ chat, page }) => {
  chat.agent.capabilities = { mcpCapabilities: { http: true } };
  await chat.start();
  await chat.type("Hello");
  (await chat.agent.turn()).say("Hi");
  await expect(log(page).getByText("Hi", { exact: true })).toBeVisible();
  chat.agent.crash();
  await expect(buttonIn(page, "Restart")).toBeVisible();
  await expect(log(page)).not.toContainText(/is kept/);
});

test("an agent that hangs at start is reported, and a command typed meanwhile goes alone", async ({
  chat,
  page,
}) => {
  const wake = chat.agent.hang();
  await chat.start();
  for (const text of ["/review it", "Go on"]) await chat.type(text);
  await expect(log(page)).toContainText("has not answered yet");
  wake();
  expect((await chat.agent.turn()).text).toBe("/review it");
});

test("a prompt that the agent died on is held as maybe seen", async ({ chat, page }) => {
  await draw(chat, "Hello", "Go");
  await chat.ask("Deploy");
  chat.agent.crash();
  await expect(message(page, "Deploy")).toContainText(/Held.*may have seen it/);
  await buttonIn(page, "Restart").click();
  await buttonIn(message(page, "Deploy"), "Send").click();
  expect((await chat.agent.turn()).text).toBe('Deploy\n{"redelivered":true}');
});

test("a prompt that a restart cut short before any reaction is held too", async ({ chat, page }) => {
  await chat.ask("Are you there?");
  await chat.stop();
  await chat.start();
  await expect(message(page, "Are you there?")).toContainText("may have seen it already");
});

test("an agent that never connects to the tools is said to have no canvas", async ({ chat, page }) => {
  chat.agent.usesTools = false;
  chat.install("gemini");
  await chat.start(["chat", "--agent", "gemini"]);
  (await chat.ask("Draw the plan")).end();
  const notice = page.getByText("has not connected to Easel's tools");
  await expect(notice).toContainText("only in folders that you trust");

  chat.agent.usesTools = true;
  await buttonIn(notice, "Restart").click();
  await expect(notice).toHaveCount(0);
  await draw(chat, "Draw it now", "Approve");
  await expect(notice).toHaveCount(0);
});
