// OpenAI's Responses API, which Codex speaks.

import { called, messagesOf, textOf } from "./content.js";

function readItem(item) {
  if (item.type === "function_call") return called(item.name, item.arguments);
  if (item.type === "function_call_output") return { role: "tool", text: textOf(item.output) };
  return messagesOf(item.role, item.content);
}

function readTool({ type, name = type, description, parameters, tools = [] }, namespace) {
  return [{ name, description, schema: parameters, namespace }, ...tools.flatMap((t) => readTool(t, name))];
}

function whole({ id, text, tool, args }) {
  const item = tool
    ? {
        type: "function_call",
        call_id: `call_${id}`,
        name: tool.name,
        namespace: tool.namespace,
        arguments: JSON.stringify(args),
      }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
  return {
    id: `resp_${id}`,
    status: "completed",
    output: [{ id: `item_${id}`, ...item }],
    usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 },
  };
}

/** @type {import("./server.js").Api} */
export const responses = {
  path: /^\/v1\/responses$/,
  read: ({ instructions, input, tools = [] }) => ({
    messages: [...messagesOf("system", instructions), ...input.flatMap(readItem)],
    tools: tools.flatMap((t) => readTool(t)),
  }),
  whole,
  events(output) {
    const response = whole(output);
    const [item] = response.output;
    const place = { output_index: 0, content_index: 0, item_id: item.id };
    const text = [
      { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
      { type: "response.output_text.delta", ...place, delta: output.text },
    ];
    return [
      { type: "response.created", response: { id: response.id } },
      ...(output.tool ? [] : text),
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response },
    ];
  },
};
