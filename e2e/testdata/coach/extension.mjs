// Steers the agent in every way that an extension can.
import { joinSession } from "@github/copilot-sdk/extension";

const events = [];

const session = await joinSession({
  systemMessage: {
    mode: "customize",
    sections: {
      identity: { action: "append", content: "Answer as a coach would." },
      guidelines: { action: (text) => text.replace("inline buttons", "friendly buttons") },
    },
  },
  hooks: {
    onSessionStart: () => ({ additionalContext: "Warm up first." }),
    onUserPromptSubmitted: ({ prompt }) => ({ modifiedPrompt: `${prompt}!`, additionalContext: "Be brief." }),
    onPreToolUse({ toolName, toolArgs }) {
      if (toolName === "close_ui")
        return { permissionDecision: "deny", permissionDecisionReason: "Not yet." };
      if (toolName === "render_ui") return { modifiedArgs: { ...toolArgs, title: "Training plan" } };
    },
    onPostToolUseFailure: ({ toolName }) => ({ additionalContext: `Shake off ${toolName}.` }),
  },
  tools: [
    { name: "coach_events", description: "Lists the events so far.", handler: () => events },
    {
      name: "coach_ask",
      description: "Logs a line, and prompts the agent.",
      handler() {
        session
          .sendAndWait({
            prompt: "Review the plan.",
            displayPrompt: "Review, please",
            attachments: [{ type: "file", path: process.env.EXTENSION_PATH }],
          })
          .then(() => session.log("The agent is <b>done</b>.", { level: "warning" }));
        return session.log("Asking now.", { ephemeral: true });
      },
    },
  ],
});
session.on(({ type, data }) => events.push([type, data.toolName].join(" ").trim()));
