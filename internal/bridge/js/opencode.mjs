// Easel's bridge for OpenCode, as a plugin. Remove it with `easel setup opencode --remove`.

import { connect } from "./easel/client.mjs";
import { run } from "./easel/spawn.mjs";

/** @type {import("./agents.d.ts").OpenCodePlugin} */
export const EaselBridge = async ({ client, directory }) => {
  /** @type {string | undefined} The session that the user last wrote in. */
  let current;
  /** @type {object} Its agent and model, which a message from the page must keep. */
  let choices = {};
  /** @type {string | undefined} Context from extensions, for this turn. */
  let context;
  let reply = "";
  let aborted = false;
  /** @type {Set<string>} */
  const subagents = new Set();
  /** @type {Map<string, string | undefined>} The calls that have not ended, with their context. */
  const calls = new Map();

  const easel = connect({
    toolPrefix: "easel_",
    run: (input) => run(input, directory),
    conversation: () => current,
    async submit(text) {
      const body = { ...choices, parts: [{ type: "text", text }] };
      const { error } = await client.session.promptAsync({ path: { id: current }, body });
      if (error) throw new Error(JSON.stringify(error));
    },
  });

  /** @param {string} session */
  const from = (session) => ({ conversation: session, subagent: subagents.has(session) });

  return {
    async "chat.message"({ sessionID, variant }, { message, parts }) {
      if (subagents.has(sessionID)) return;
      current = sessionID;
      choices = { agent: message.agent, model: message.model, variant };
      reply = "";
      aborted = false;
      const part = parts.find((p) => p.type === "text" && !p.synthetic);
      const answer = await easel.report({ type: "prompt", conversation: sessionID, text: part?.text });
      if (part && answer.text) part.text = answer.text;
      // The system prompt is made anew for each request, so what was said once must be kept.
      if (answer.context && !context?.includes(answer.context)) {
        context = [context, answer.context].filter(Boolean).join("\n\n").slice(-32_000);
      }
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (context && sessionID === current) system.push(context);
    },

    async "tool.execute.before"({ tool, sessionID, callID: id }, output) {
      // Easel follows the session that uses it, if several run side by side.
      if (tool.startsWith("easel_") && !subagents.has(sessionID)) current = sessionID;
      const call = { ...from(sessionID), subagent: sessionID !== current, tool, id, arguments: output.args };
      const answer = await easel.report({ type: "tool_start", ...call });
      if (answer.deny) throw new Error(answer.deny);
      Object.assign(output.args, answer.arguments);
      calls.set(id, answer.context);
    },

    async "tool.execute.after"({ tool, sessionID, callID: id, args }, output) {
      const before = calls.get(id);
      calls.delete(id);
      const text = output?.output ?? JSON.stringify(output);
      const answer = await easel.report({
        type: "tool_end",
        ...from(sessionID),
        tool,
        id,
        arguments: args,
        text,
      });
      if (typeof output?.output !== "string") return;
      output.output = [answer.text ?? text, before, answer.context].filter(Boolean).join("\n\n");
    },

    async event({ event: { type, properties } }) {
      const { info, part, sessionID, error } = properties;
      if (info?.parentID && (type === "session.created" || type === "session.updated")) {
        subagents.add(info.id);
      } else if (type === "message.part.updated" && part) {
        if (part.sessionID === current && part.type === "text" && part.time?.end) reply = part.text ?? "";
        // A tool that fails has no hook after it.
        if (part.state?.status === "error" && part.callID && calls.delete(part.callID)) {
          const call = { tool: part.tool, id: part.callID, arguments: part.state.input };
          void easel.report({
            type: "tool_end",
            ...from(part.sessionID),
            ...call,
            text: part.state.error,
            failed: true,
          });
        }
      } else if (type === "session.error" && sessionID === current) {
        aborted = error !== undefined;
      } else if (type === "session.idle" && sessionID === current) {
        void easel.report({ type: "turn_end", conversation: sessionID, text: reply, failed: aborted });
        reply = "";
      }
    },
  };
};
