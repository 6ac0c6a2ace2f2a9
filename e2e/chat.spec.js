// What the chat does between the page and the agent: turns, the queue, permission, failures and restarts.

import { readFileSync } from "node:fs";
import { expect, test } from "./chat/fixture.js";
import { fold, turnStatus } from "./chat/page.js";
import { exchange, tokensOf } from "./chat/socket.js";
import { expectAccessible } from "./easel.js";
import { button, buttonIn, clicked, INLINE, log, message, stack } from "./nodes.js";

const tones = {
  surface_id: "tones",
  ...INLINE,
  component: stack(button("Formal", "tone"), button("Casual", "tone")),
};
const question = (page) => page.getByRole("group", { name: /\?$/ });
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

function alive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("a click wakes an idle agent, an open wait takes one at once, and the rest queue", async ({
  chat,
  page,
}) => {
  let turn = await chat.ask("Draft the invitation");
  expect(turn.text).toBe("Draft the invitation");
  expect(chat.agent.process.env.EASEL_CHAT).toBe("1");
  const instructions = chat.agent.opened.systemPrompt.content[0].text;
  expect(instructions).toContain("end your turn");
  expect(instructions).not.toContain('"page"');
  expect(JSON.parse(await turn.call("render_ui", tones))).not.toHaveProperty("page");
  turn.end();

  await buttonIn(log(page), "Formal").click();
  turn = await chat.agent.turn();
  expect(turn.text).toBe(clicked("tones", "tone", "Formal"));

  const waiting = turn.call("wait_for_user");
  await chat.type("Make it short");
  expect(await waiting).toBe("Make it short");

  await chat.type("First");
  await buttonIn(log(page), "Casual").click();
  await chat.type("/review the tone");
  await chat.type("Last");
  await expect(message(page, "Last")).toContainText("Waiting");
  expect(chat.agent.calls("session/prompt")).toHaveLength(2);
  for (const text of [`First\n\n${clicked("tones", "tone", "Casual")}`, "/review the tone", "Last"]) {
    turn.end();
    turn = await chat.agent.turn();
    expect(turn.text).toBe(text);
  }
});

test("an agent with no system prompt or images gets instructions when it lacks them, and a path", async ({
  chat,
  page,
}) => {
  chat.agent.capabilities = { mcpCapabilities: { http: true } };
  await chat.start();
  await expect(page.getByRole("combobox", { name: "Model" })).toBeVisible();
  const { owner } = tokensOf(chat);
  const prompt = { id: "once", type: "prompt", text: "Look", images: [{ name: "dot.png", data: PNG }] };
  const notImage = { type: "prompt", text: "", images: [{ name: "a.png", data: btoa("<svg/>") }] };
  const { codes } = await exchange(page, owner, [prompt, prompt, notImage]);
  expect(codes).toEqual(["ok", "ok", "invalid_argument"]);

  const first = await chat.agent.turn();
  expect(chat.agent.opened.systemPrompt).toBeUndefined();
  expect(first.blocks.map((block) => block.type)).toEqual(["text", "text"]);
  expect(readFileSync(JSON.parse(first.blocks[0].text.split("\n")[1]).images[0], "base64")).toBe(PNG);
  expect(first.blocks[1].text).toMatch(/^\s*<easel_instructions.*render_ui/s);
  first.end();
  chat.agent.onTurn = () => {};
  for (const text of ["Again", "/compact", "After"]) {
    await chat.type(text);
    await expect.poll(() => chat.agent.calls("session/prompt").at(-1).prompt[0].text).toBe(text);
  }
  const instructed = ({ prompt }) => prompt.some(({ text }) => text.includes("<easel_instructions"));
  expect(chat.agent.calls("session/prompt").map(instructed)).toEqual([true, false, false, true]);
  await expect(log(page)).not.toContainText("render_ui");
});

test("only the owner approves, and tools that start code ask even if the agent does not", async ({
  chat,
  page,
}) => {
  const turn = await chat.ask("Go");
  expect(await turn.call("extensions_manage", { operation: "list" })).toBe('{"extensions":[]}');

  // A command whose title is that of a display tool is still a command.
  const command = "easelchat-render_ui";
  const answer = turn.tool({ title: command, kind: "execute", rawInput: { command } }).ask();
  await expect(question(page)).toContainText(command);
  const { owner, viewer } = tokensOf(chat);
  const { seq } = (await exchange(page, viewer)).snapshot.entries.at(-1);
  const { codes } = await exchange(page, viewer, [
    { type: "answer_permission", seq, option: "yes" },
    { type: "choose_agent", agent: "tour" },
    { type: "set_setting", setting: "mode", value: "plan" },
    { type: "restart_agent" },
  ]);
  expect(codes).toEqual(Array(4).fill("not_owner"));
  const answers = ["maybe", "no", "yes"].map((option) => ({ type: "answer_permission", seq, option }));
  expect((await exchange(page, owner, answers)).codes).toEqual([
    "invalid_argument",
    "ok",
    "permission_closed",
  ]);
  expect(await answer).toBe("no");

  const tools = await chat.agent.tools();
  const scaffold = { operation: "Scaffold", name: "notes", location: "session" };
  const unasked = tools.callTool({ name: "extensions_manage", arguments: scaffold });
  await buttonIn(question(page), "Reject").click();
  expect((await unasked).content[0].text).toContain("permission_denied");

  const reload = turn.call("extensions_reload");
  await buttonIn(question(page), "Allow in this conversation").click();
  expect(JSON.parse(await reload).extensions).toEqual([]);
  expect(JSON.parse(await turn.call("extensions_reload")).extensions).toEqual([]);
});

test("a stop calls off a question and a wait, and neither a flood nor an error ends the agent", async ({
  chat,
  page,
}) => {
  let turn = await chat.ask("Go");
  const waiting = turn.call("wait_for_user");
  await expect(page.getByRole("status").filter({ hasText: "is listening" })).toBeVisible();
  const answer = turn.tool({ title: "make deploy", kind: "execute" }).ask();
  await expect(question(page)).toBeVisible();
  await expect(page).toHaveTitle(/^\(1\) Answer needed/);
  turn.obeysStop = false;
  await buttonIn(page, "Stop").click();
  expect(await answer).toBe("cancelled");
  expect(await waiting).toContain("turn ended");
  await expect(turnStatus(page)).toContainText("Stopping");
  turn.end("cancelled");
  await expect(log(page)).toContainText("Stopped.");

  turn = await chat.ask("Again");
  const flood = Array.from({ length: 20_000 }, (_, i) => `${i % 10}`);
  turn.think(...flood);
  turn.fail("Rate limit reached");
  await expect(log(page)).toContainText("Scripted agent could not answer: Rate limit reached");
  expect((await chat.ask("Once more")).text).toBe("Once more");
  expect(chat.agent.calls("initialize")).toHaveLength(1);
  const { entries } = (await exchange(page, tokensOf(chat).owner)).snapshot;
  expect(entries.find(({ kind }) => kind === "thought").text).toBe(flood.join(""));
});

test("the agent dies with Easel, and the conversation, its mode and its buttons come back", async ({
  chat,
  page,
}) => {
  const turn = await chat.ask("Draft the invitation");
  await page.getByRole("combobox", { name: "Mode", exact: true }).selectOption("Plan");
  turn.say("Which tone?");
  await turn.call("render_ui", tones);
  void turn.tool({ title: "make deploy", kind: "execute" }).ask();
  await chat.type("Never sent");
  await expect(message(page, "Never sent")).toContainText("Waiting");
  await expect(question(page)).toBeVisible();
  expect(chat.agent.modes.currentModeId).toBe("plan");

  const { pid } = chat.agent.process;
  await chat.stop("SIGKILL");
  await expect.poll(() => alive(pid)).toBe(false);
  chat.agent.modes.currentModeId = "default";
  await chat.start();

  await buttonIn(log(page), "Formal").click();
  const next = await chat.agent.turn();
  expect([next.sessionId, next.text]).toEqual([turn.sessionId, clicked("tones", "tone", "Formal")]);
  expect(chat.agent.opened.systemPrompt).toBeDefined();
  expect(chat.agent.modes.currentModeId).toBe("plan");
  await expect(log(page).getByText("Which tone?")).toHaveCount(1);
  await expect(message(page, "Never sent")).toContainText("Held");
  await expect(question(page)).toHaveCount(0);

  await test.step("an agent that has lost the conversation begins another, and old buttons are held", async () => {
    chat.agent.sessions.clear();
    chat.agent.crash();
    await buttonIn(page, "Restart").click();
    await expect(log(page)).toContainText("could not resume the conversation (No such session)");
    await buttonIn(log(page), "Casual").click();
    await expect(message(page, "Casual")).toContainText("earlier conversation");
    expect((await chat.ask("Hello")).sessionId).not.toBe(turn.sessionId);
  });
});

test("an agent that would put the token on a command line is given its variable instead", async ({
  chat,
}) => {
  chat.agent.name = "@agentclientprotocol/claude-agent-acp";
  await chat.start();
  await expect
    .poll(() => chat.agent.opened?.mcpServers[0].headers[0].value)
    .toMatch(/^Bearer \$\{EASEL_CHAT_TOKEN\}$/);
});

test("a missing adapter, a needed login and a death in mid-turn say what to do, and lose nothing", async ({
  chat,
  page,
}) => {
  const failure = log(page).getByRole("alert");
  chat.install("claude");
  await chat.start(["--agent", "claude"]);
  await expect(failure).toContainText(
    /needs its adapter.*npm install -g @agentclientprotocol\/claude-agent-acp/,
  );
  await chat.type("Hello");

  chat.install("claude-agent-acp");
  chat.agent.loggedIn = false;
  await buttonIn(failure, "Try again").click();
  await expect(failure).toContainText(/needs you to log in.*claude-agent-acp --cli auth login/);
  chat.agent.loggedIn = true;
  await buttonIn(failure, "Try again").click();

  // Some agents notice only when they are prompted.
  (await chat.agent.turn()).fail("Authentication required", -32000);
  await expect(log(page)).toContainText("Your last message was not answered");
  await buttonIn(failure, "Try again").click();
  await buttonIn(log(page), "Send again").click();

  const turn = await chat.agent.turn();
  expect(turn.text).toMatch(/^Hello\n/);
  turn.tool({ title: "make test", kind: "execute", status: "in_progress" });
  const waiting = turn.call("wait_for_user");
  await expect(page.getByRole("status").filter({ hasText: "is listening" })).toBeVisible();
  void turn.tool({ title: "make deploy", kind: "execute" }).ask();
  await expect(question(page)).toBeVisible();
  turn.say("Half a");
  await expect(log(page)).toContainText("Half a");
  chat.agent.crash();
  await expect(failure).toContainText(/has stopped.*exit status 3.*ran out of script/);
  await expect(log(page)).toContainText("Half aInterrupted");
  await expect(fold(page, "2 interrupted")).toBeVisible();
  await expect(question(page)).toHaveCount(0);
  await expect(buttonIn(page, "Stop")).toBeHidden();

  // The dead agent's wait must not take what is meant for the next one.
  await chat.type("Go on");
  expect(await waiting).not.toContain("Go on");
  await expectAccessible(page);
  await buttonIn(failure, "Restart").click();
  const next = await chat.agent.turn();
  expect([next.sessionId, next.text]).toEqual([turn.sessionId, "Go on"]);
  await expect(failure).toBeHidden();
  await expect(log(page).getByText("Half a")).toHaveCount(1);
});
