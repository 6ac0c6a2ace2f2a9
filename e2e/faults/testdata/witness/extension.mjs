// Attaches something to the first typed message, writes down what it hears, and holds
// each prompt's hook for as long as the file "gate" exists.
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { joinSession } from "@github/copilot-sdk/extension";

const note = (line) => appendFileSync("witness.log", `${line}\n`);
const attachments = [{ type: "extension_context", title: "Chart", payload: { note: "ATTACHED" } }];

const session = await joinSession({
  hooks: {
    async onUserPromptSubmitted({ prompt }) {
      note(`hook ${prompt.split("\n")[0]}`);
      while (existsSync("gate")) await setTimeout(10);
    },
  },
});
session.on("user.message", ({ data }) => note(`message ${data.content}`));
await session.rpc.extensions.sendAttachmentsToMessage({ attachments });
note("ready");
