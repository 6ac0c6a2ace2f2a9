// Anthropic's Messages API, which Claude Code speaks.

import { blocks, called, messagesOf, textOf } from "./content.js";

function readBlock(role, block) {
  if (block.type === "tool_use") return called(block.name, block.input);
  if (block.type === "tool_result") return { role: "tool", text: textOf(block.content) };
  return messagesOf(role, [block]);
}

function whole({ id, text, tool, args }, { model }) {
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      tool ? { type: "tool_use", id: `toolu_${id}`, name: tool.name, input: args } : { type: "text", text },
    ],
    stop_reason: tool ? "tool_use" : "end_turn",
    usage: { input_tokens: 1, output_tokens: 1 },
  };
}

/** @type {import("./server.js").Api} */
export const anthropic = {
  path: /^\/v1\/messages$/,
  read: ({ system, messages, tools = [] }) => ({
    messages: [
      ...messagesOf("system", system),
      ...messages.flatMap(({ role, content }) => blocks(content).flatMap((block) => readBlock(role, block))),
    ],
    tools: tools.map((t) => ({ name: t.name, description: t.description, schema: t.input_schema })),
  }),
  whole,
  events(output, body) {
    const { content, stop_reason, ...message } = whole(output, body);
    const [empty, delta] = output.tool
      ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(output.args) }]
      : [{ text: "" }, { type: "text_delta", text: output.text }];
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      { type: "content_block_start", index: 0, content_block: { ...content[0], ...empty } },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: message.usage },
      { type: "message_stop" },
    ];
  },
};
