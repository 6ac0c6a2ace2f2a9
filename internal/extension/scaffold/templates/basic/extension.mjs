// __TITLE__: an extension that gives the agent one tool.
// `easel ext dev` reloads it as you edit. In an agent's session, call extensions_reload.
// Debug with console.error, which goes to the extension's log.

import { joinSession } from "@github/copilot-sdk/extension";

const session = await joinSession({
  tools: [
    {
      // A tool's name must be unique among all extensions.
      name: "__NAME___count_words",
      description: "Counts the words in a text.",
      parameters: {
        type: "object",
        properties: { text: { type: "string", description: "The text to count." } },
        required: ["text"],
      },
      /** @param {{text?: unknown}} args */
      handler: async ({ text }) => {
        if (typeof text !== "string") throw new Error('Pass "text" as a string.');
        const words = text.match(/\S+/g)?.length ?? 0;
        await session.log(`Words counted: ${words}`, { ephemeral: true });
        return { words };
      },
    },
  ],
});
