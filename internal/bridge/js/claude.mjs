// Easel's bridge for Claude Code, as a plugin's hooks module. Remove it with `easel setup claude --remove`.

import { connect } from "./easel/client.mjs";
import { command } from "./easel/command.mjs";

const TEN_MINUTES = 600_000;

/** @type {(context: readonly string[] | undefined, ...more: (string | undefined)[]) => string[]} */
const withContext = (context = [], ...more) => [...context, ...more.filter((text) => text !== undefined)];

/** @param {import("./agents.d.ts").ClaudeOn} on */
export function register(on) {
  /** @type {ReturnType<typeof connect> | undefined} */
  let easel;

  on("session.start", async ($, e, next) => {
    const started = await next(e);
    easel = connect({
      toolPrefix: "mcp__easel__",
      run: async (stdin) => (await $.process.run(command, { stdin, timeoutMs: TEN_MINUTES })).stdout,
      conversation: () => $.session.id(),
      async submit(text) {
        const { drop } = await $.prompt.submit({ text, asUser: true });
        if (drop !== undefined) throw new Error(drop);
      },
    });
    void easel.listen();
    return started;
  });

  on("prompt.submit", async (_, e, next) => {
    const answer = await easel?.report({ type: "prompt", text: e.text });
    if (!answer?.present) return next(e);
    const result = await next({
      ...e,
      text: answer.text ?? e.text,
      context: withContext(e.context, answer.context),
    });
    // A prompt that another hook has dropped starts no turn that could end.
    if (result.drop !== undefined && !e.turnId) void easel?.report({ type: "turn_end", failed: true });
    return result;
  });

  on("turn.start", (_, e, next) => {
    if (!e.agentId) void easel?.report({ type: "turn_start" });
    return next(e);
  });

  on("tool.call", async (_, e, next) => {
    if (!easel) return next(e);
    const { tool, tool_use_id: id, agentId, ...input } = e;
    const call = { tool, id, arguments: input, subagent: agentId !== undefined };
    const before = await easel.report({ type: "tool_start", ...call });
    if (before.deny) return { deny: before.deny };
    const result = await next(before.arguments ? { ...e, ...before.arguments, tool } : e);
    // An answer in the terminal leaves the plan hook running, whose verdict nobody would read.
    if (tool === "ExitPlanMode") await easel.report({ type: "plan_end" });
    const after = await easel.report({
      type: "tool_end",
      ...call,
      arguments: before.arguments ?? input,
      text: result.deny ?? result.text,
      failed: result.deny !== undefined || result.isError === true,
    });
    if (result.deny !== undefined || !(before.context || after.context)) return result;
    return { ...result, context: withContext(result.context, before.context, after.context) };
  });

  on("turn.complete", async (_, e, next) => {
    if (!e.agentId) await easel?.report({ type: "turn_end", text: e.answer, failed: e.isAborted });
    return next(e);
  });
}
