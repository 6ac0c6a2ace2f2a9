// Signs every hook's output with the name of its folder, so that several copies show their order.
import { appendFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { joinSession } from "@github/copilot-sdk/extension";

const name = basename(dirname(process.env.EXTENSION_PATH));
const record = (line) => appendFileSync(join(session.workspacePath, `${name}.txt`), `${line}\n`);

const session = await joinSession({
  hooks: {
    onSessionStart: ({ source, timestamp, workingDirectory }) => ({
      additionalContext: `${source} ${timestamp instanceof Date} ${workingDirectory === process.cwd()}`,
    }),
    onUserPromptSubmitted({ prompt }) {
      if (prompt === `${name} throws`) throw new Error("no prompt for me");
      if (prompt === `${name} hangs`) return new Promise(() => {});
      return { modifiedPrompt: `${prompt} +${name}`, additionalContext: `saw ${prompt}` };
    },
    onPreToolUse: ({ toolArgs }) => ({
      modifiedArgs: { ...toolArgs, seen: `${toolArgs.seen ?? ""}${name}` },
      permissionDecision: toolArgs[name],
      permissionDecisionReason: `${name} says so`,
    }),
    onPostToolUse: ({ toolResult }) => ({
      modifiedResult: { ...toolResult, textResultForLlm: `${toolResult.textResultForLlm} +${name}` },
    }),
    onPostToolUseFailure: ({ error }) => ({ additionalContext: `about ${error}` }),
    onAgentStop: (input) =>
      input.stopHookActive || input.stop_hook_active ? {} : { decision: "block", reason: "go on" },
    onErrorOccurred: ({ error }) => ({ userNotification: `sorry: ${error}` }),
    onSessionEnd: ({ reason }) => record(reason),
  },
});
session.on("session.shutdown", ({ data }) => record(data.shutdownType));
