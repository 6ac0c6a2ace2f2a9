// Easel's bridge for Copilot CLI, as an extension. Remove it with `easel setup copilot --remove`.
// It only listens: Copilot CLI would ask the user, at each start, about an extension that has hooks.

import { joinSession } from "@github/copilot-sdk/extension";
import { connect } from "./easel/client.mjs";
import { run } from "./easel/spawn.mjs";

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

void easel.listen();
