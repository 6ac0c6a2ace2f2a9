// What the APIs share: content is a string, or a list of blocks of which some hold text.

export const blocks = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));

export const textOf = (content) =>
  blocks(content)
    .flatMap((block) => block.text ?? [])
    .join("\n");

/** One message for each block of text. */
export const messagesOf = (role, content) =>
  blocks(content)
    .filter((block) => block.text)
    .map(({ text }) => ({ role: role === "developer" ? "system" : role, text }));

/** A tool call, as a message. */
export const called = (name, args) => ({
  role: "assistant",
  text: `${name}(${typeof args === "string" ? args : JSON.stringify(args)})`,
});
