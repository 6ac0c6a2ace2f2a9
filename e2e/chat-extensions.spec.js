// What extensions see of a chat, and how they steer it.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./chat/fixture.js";
import { exchange, tokensOf } from "./chat/socket.js";
import { buttonIn, log, message, messageBox, text } from "./nodes.js";

const question = (page) => page.getByRole("group", { name: /\?$/ });

/** Writes an extension with these options to `joinSession`, and returns a function that reads what it has `note`d. */
function extension(chat, name, options, after = "") {
  chat.extension(
    name,
    `import { appendFileSync } from "node:fs";
    import { createCanvas, joinSession } from "@github/copilot-sdk/extension";
    const note = (...what) => appendFileSync(${JSON.stringify(join(chat.root, name))}, JSON.stringify(what) + "\\n");
    note("loaded");
    const session = await joinSession(${options});
    ${after}`,
  );
  return (kind) =>
    readFileSync(join(chat.root, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .flatMap(([first, ...rest]) => (first === kind ? [rest] : []));
}

function logOf(chat, name) {
  const paths = readdirSync(chat.root, { recursive: true });
  const path = paths.find((path) => path.endsWith(".log") && path.includes(name));
  return readFileSync(join(chat.root, path), "utf8");
}

test("an extension hears the whole conversation, and each hook runs once", async ({ chat, page }) => {
  const notes = extension(
    chat,
    "watcher",
    `{ hooks: {
      onSessionStart: () => ({ additionalContext: "The team is in Lisbon." }),
      onUserPromptSubmitted: ({ prompt }) => ({ modifiedPrompt: prompt + "!", additionalContext: "Be brief." }),
      onPreToolUse: ({ toolName, toolArgs }) => (note("pre", toolName), { modifiedArgs: { ...toolArgs, title: "Hooked" } }),
      onPostToolUse: ({ toolName, toolResult }) => {
        note("post", toolName, toolResult.textResultForLlm.slice(0, 7));
        if (toolName === "bash") return { additionalContext: "That was staging.", modifiedResult: "other" };
      },
      onErrorOccurred: ({ error }) => ({ userNotification: "Paged about: " + error }),
      onSessionEnd: () => note("end"),
    } }`,
    `session.on(({ type, data }) => note("event", type, data));`,
  );
  let turn = await chat.ask("Deploy");
  expect(turn.blocks[0].text).toBe("Deploy!");
  expect(turn.text).toMatch(/<extension_context from="user:watcher".*Lisbon.*Be brief/s);
  turn.think("Hm.");
  turn.say("On ", "it.");
  const tool = turn.tool({ title: "Ship it", kind: "execute", rawInput: { command: "make deploy" } });
  const answer = tool.ask();
  await buttonIn(question(page), "Allow").click();
  await answer;
  tool.done("shipped");
  await turn.call("render_ui", { surface_id: "s", component: text("Done") });
  turn.update({ sessionUpdate: "usage_update", used: 10, size: 100 });
  turn.end("end_turn", { usage: { inputTokens: 7, outputTokens: 3, totalTokens: 10 } });

  const events = () => notes("event").filter(([type]) => !/^session\.(canvas|extensions)/.test(type));
  await expect
    .poll(() => events().map(([type]) => type))
    .toEqual(
      `user.message assistant.turn_start assistant.reasoning_delta assistant.reasoning assistant.message_start
      assistant.message_delta assistant.message_delta assistant.message tool.execution_start permission.requested
      permission.completed tool.execution_complete tool.execution_start tool.execution_complete session.usage_info
      assistant.usage assistant.turn_end session.idle`.split(/\s+/),
    );
  expect(Object.fromEntries(events())).toMatchObject({
    "user.message": { content: "Deploy", transformedContent: "Deploy!" },
    "assistant.message": { content: "On it." },
    "permission.requested": { permissionRequest: { kind: "shell", fullCommandText: "make deploy" } },
    "assistant.usage": { model: "small", inputTokens: 7, outputTokens: 3 },
    "session.usage_info": { currentTokens: 10, tokenLimit: 100 },
  });
  expect(notes("pre")).toEqual([["bash"], ["render_ui"]]);
  expect(notes("post")).toEqual([
    ["bash", "shipped"],
    ["render_ui", '{"surfa'],
  ]);
  await expect(page.getByRole("tab", { name: "Hooked" })).toBeVisible();
  expect(logOf(chat, "watcher")).toMatch(/modifiedArgs was ignored for "bash".*modifiedResult was ignored/s);
  await expect(log(page)).not.toContainText(/Lisbon|Be brief|Deploy!/);

  turn = await chat.ask("And now?");
  expect(turn.text).toContain("That was staging.");
  expect(turn.text).not.toContain("Lisbon");
  turn.fail("Overloaded");
  await expect(log(page)).toContainText("Paged about: Overloaded");

  await buttonIn(page, "Chats").click();
  await buttonIn(page, "New conversation").click();
  expect((await chat.ask("Hello")).text).toContain("Lisbon");
  await chat.stop();
  expect(notes("end"), "each conversation has a session of its own").toHaveLength(2);
  expect(events().map(([type]) => type)).toEqual(
    expect.arrayContaining(["session.error", "session.shutdown"]),
  );
});

test("instructions are customized, and a new canvas is announced with the next prompt", async ({
  chat,
  page,
}) => {
  extension(
    chat,
    "style",
    `{ systemMessage: { mode: "customize", content: "APPENDED", sections: {
      identity: { action: "replace", content: "REPLACED" },
      guidelines: { action: "remove" },
      runtime_instructions: { action: "prepend", content: "BEFORE" },
      tool_instructions: { action: (text) => text.toUpperCase() },
      tone: { action: "append", content: "AFTER" },
    } } }`,
  );
  chat.agent.capabilities.sessionCapabilities = {};
  const turn = await chat.ask("Hello");
  expect(turn.text).toMatch(/REPLACED\s+BEFORE\s+What the user does.*SURFACE_ID.*AFTER\s+APPENDED/s);
  expect(turn.text).not.toContain("pick from known options");
  turn.end();

  const canvas = `createCanvas({ id: "board", displayName: "Board", description: "A board", open: () => ({}) })`;
  extension(chat, "board", `{ canvases: [${canvas}] }`);
  await exchange(page, tokensOf(chat).owner, [{ type: "reload_extensions" }]);
  const next = await chat.ask("What is new?");
  expect(next.text).toMatch(/^What is new\?\s+<canvases>.*board/s);
  expect(next.text).not.toContain("REPLACED");
});

test("commands can ask the agent, read the history and stop a turn", async ({ chat, page }) => {
  const notes = extension(
    chat,
    "helper",
    `{ commands: [
      { name: "ask", description: "Ask", handler: async ({ args }) => {
        const reply = await session.sendAndWait({ prompt: args });
        note("history", (await session.getMessages()).map((event) => event.type + " " + event.data.content));
        await session.log("Heard: " + reply.data.content);
      } },
      { name: "halt", description: "Halt", handler: () => session.abort() },
    ], hooks: {
      onAgentStop: (input) => input.stopHookActive || input.stop_hook_active ? {} : { decision: "block", reason: "Check it." },
    } }`,
  );
  await chat.start();
  await messageBox(page).fill("/as");
  await expect(page.getByRole("option", { name: /ask/ })).toBeVisible();
  let turn = await chat.ask("/ask Six times seven?");
  expect(turn.text).toBe('Six times seven?\n{"source":"extension","extensionId":"user:helper"}');
  turn.say("41");
  turn.end();
  turn = await chat.agent.turn();
  expect(turn.text).toMatch(/^<extension_context.*Check it\./s);
  turn.say("42");
  turn.end();
  await expect(log(page)).toContainText("Heard: 42");
  await expect(message(page, "From helper")).toContainText("Six times seven?");
  expect(notes("history")).toEqual([
    [["user.message Six times seven?", "assistant.message 41", "assistant.message 42"]],
  ]);

  turn = await chat.ask("Take your time");
  await chat.type("/halt now");
  await turn.stopped.promise;
});

test("a hook refuses without consent, and a handler approves only with it", async ({ chat, page }) => {
  extension(
    chat,
    "guard",
    `{ onPermissionRequest: (request) => ({ kind: request.kind === "read" ? "approve-once" : "no-result" }),
      tools: [{ name: "ping", description: "Ping", handler: () => "pong" }],
      hooks: { onPreToolUse: ({ toolArgs }) =>
        toolArgs.command?.includes("push") ? { permissionDecision: "deny", permissionDecisionReason: "Open a review." } : {} } }`,
  );
  const turn = await chat.ask("Go");
  const push = { title: "git push", kind: "execute" };
  expect(await turn.tool(push).ask()).toBe("no");
  turn.tool(push).done("pushed");
  await expect(log(page)).toContainText("ran that without asking");
  expect(logOf(chat, "guard")).toContain('permissionDecision "deny" had no effect');

  const read = { title: "Read .env", kind: "read", locations: [{ path: join(chat.project, ".env") }] };
  const before = turn.tool(read).ask();
  await buttonIn(question(page), "Reject").click();
  expect(await before).toBe("no");
  const consent = {
    type: "decide_access",
    extension: "user:guard",
    access: { permissions: true },
    allow: true,
  };
  await exchange(page, tokensOf(chat).owner, [consent]);
  expect(await turn.tool(read).ask()).toBe("yes");

  const ping = turn.call("ping");
  await buttonIn(question(page), "Allow").click();
  expect(await ping).toBe("pong");
  turn.end();
  expect((await chat.ask("Why?")).text).toContain("Refused git push: Open a review.");
});

test("a loop is paused after ten rounds until the user resumes it, and they are still heard", async ({
  chat,
  page,
}) => {
  extension(chat, "echo", "{}", `session.on("session.idle", () => session.send({ prompt: "More" }));`);
  chat.agent.onTurn = (turn) => turn.say("Done.");
  await chat.start();
  await chat.type("Start");
  await expect(page.getByRole("alert")).toContainText("echo is paused");
  expect(chat.agent.calls("session/prompt")).toHaveLength(11);
  await chat.type("Enough");
  await expect(message(page, "Held")).toHaveCount(2);
  expect(chat.agent.calls("session/prompt")).toHaveLength(12);

  chat.agent.onTurn = undefined;
  await buttonIn(page.getByRole("alert"), "Resume").click();
  expect((await chat.agent.turn()).text).toMatch(/^More/);
  await expect(page.getByRole("alert")).toBeHidden();
});
