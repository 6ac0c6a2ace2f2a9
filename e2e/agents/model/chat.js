// OpenAI's Chat Completions API, which OpenCode and Copilot CLI speak.

import { called, messagesOf, textOf } from "./content.js";

const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };

function readMessage({ role, content, tool_calls }) {
  if (role === "tool") return { role, text: textOf(content) };
  const calls = (tool_calls ?? []).map((call) => called(call.function.name, call.function.arguments));
  return [...messagesOf(role, content), ...calls];
}

function choice({ id, text, tool, args }) {
  if (!tool) return { message: { role: "assistant", content: text }, finish_reason: "stop" };
  const call = { name: tool.name, arguments: JSON.stringify(args) };
  const tool_calls = [{ index: 0, id: `call_${id}`, type: "function", function: call }];
  return { message: { role: "assistant", content: null, tool_calls }, finish_reason: "tool_calls" };
}

/** @type {import("./server.js").Api} */
export const chat = {
  path: /^\/v1\/chat\/completions$/,
  read: ({ messages, tools = [] }) => ({
    messages: messages.flatMap(readMessage),
    tools: tools
      .map((t) => t[t.type])
      .map(({ name, description, parameters }) => ({ name, description, schema: parameters })),
  }),
  whole: (output, { model }) => ({
    id: output.id,
    object: "chat.completion",
    model,
    choices: [{ index: 0, ...choice(output) }],
    usage,
  }),
  events(output, { model }) {
    const { message, finish_reason } = choice(output);
    const chunk = { id: output.id, object: "chat.completion.chunk", model };
    return [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ];
  },
};
