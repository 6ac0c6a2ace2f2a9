// Google's generateContent API, which Gemini CLI speaks.

import { called, messagesOf } from "./content.js";

function readPart(role, part) {
  if (part.functionCall) return called(part.functionCall.name, part.functionCall.args);
  if (!part.functionResponse) return messagesOf(role === "model" ? "assistant" : "user", [part]);
  const { response } = part.functionResponse;
  return { role: "tool", text: response.output ?? JSON.stringify(response) };
}

function whole({ text, tool, args }) {
  const part = tool ? { functionCall: { name: tool.name, args } } : { text };
  return {
    candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
  };
}

/** @type {import("./server.js").Api} */
export const gemini = {
  path: /^\/v1beta\/models\/.+:(streamG|g)enerateContent$/,
  read: ({ systemInstruction, contents, tools = [] }) => ({
    messages: [
      ...messagesOf("system", systemInstruction?.parts),
      ...contents.flatMap(({ role, parts }) => parts.flatMap((part) => readPart(role, part))),
    ],
    tools: tools
      .flatMap((group) => group.functionDeclarations ?? [])
      .map((t) => ({ name: t.name, description: t.description, schema: t.parametersJsonSchema })),
  }),
  whole,
  events: (output) => [whole(output)],
};
