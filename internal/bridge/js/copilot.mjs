// Easel's bridge for Copilot CLI, as an extension. Remove it with `easel setup copilot --remove`.
// It only listens: Copilot CLI would ask the user, at each start, about an extension that has hooks.

import { readFile } from "node:fs/promises";
import { joinSession } from "@github/copilot-sdk/extension";
import { connect } from "./easel/client.mjs";
import { run, runCommand } from "./easel/spawn.mjs";

/** @type {Awaited<ReturnType<typeof joinSession>> | undefined} */
let session;

const easel = connect({
  toolPrefix: "easel-",
  run,
  conversation: () => session?.sessionId ?? process.env.SESSION_ID,
  submit: async (prompt) => (await joined).send({ prompt }),
});

// Copilot CLI drops the instructions of MCP servers.
const joined = easel
  .report({ type: "start" })
  .then(({ context }) => joinSession(context ? { systemMessage: { mode: "append", content: context } } : {}));
session = await joined;

let reply = "";
/** @type {Map<string, {tool: string, arguments: unknown}>} */
const calls = new Map();

session.on((event) => {
  const subagent = event.agentId !== undefined;
  if (event.type === "tool.execution_start") {
    const call = { tool: event.data.toolName, arguments: event.data.arguments };
    calls.set(event.data.toolCallId, call);
    void easel.report({ type: "tool_start", id: event.data.toolCallId, ...call, subagent });
  } else if (event.type === "tool.execution_complete") {
    const { toolCallId: id, success, result, error } = event.data;
    const call = calls.get(id);
    const text = result?.content ?? error?.message;
    if (calls.delete(id))
      void easel.report({ type: "tool_end", id, ...call, text, failed: !success, subagent });
  } else if (subagent) {
    return;
  } else if (event.type === "user.message") {
    void easel.report({ type: "prompt", text: event.data.content });
  } else if (event.type === "assistant.message") {
    reply = event.data.content || reply;
  } else if (event.type === "session.idle") {
    void easel.report({ type: "turn_end", text: reply, failed: event.data.aborted });
    reply = "";
  }
});

// A plan is reviewed while Copilot CLI's own dialog is open, and the first answer counts.
session.on("exit_plan_mode.requested", async ({ type, data: { requestId, planContent } }) => {
  const answered = new AbortController();
  const here = await joined;
  const stop = here.on("exit_plan_mode.completed", ({ data }) => {
    if (data.requestId === requestId) answered.abort();
  });
  try {
    const { command } = JSON.parse(await readFile(new URL("./easel/plans.json", import.meta.url), "utf8"));
    const event = JSON.stringify({ hook_event_name: type, session_id: here.sessionId, plan: planContent });
    const { approved, feedback } = JSON.parse(await runCommand(command, event, { signal: answered.signal }));
    if (typeof approved !== "boolean") return;
    const { success } = await here.rpc.ui.handlePendingExitPlanMode({
      requestId,
      response: approved ? { approved, selectedAction: "interactive" } : { approved, feedback },
    });
    // An approval has no room for comments, so they join the turn as a message.
    if (success && approved && feedback) await here.send({ prompt: feedback, mode: "immediate" });
  } catch {
    // Plans are not reviewed here, or Easel is gone. The dialog stays.
  } finally {
    stop();
  }
});

void easel.listen();
