// Each agent in Easel's chat, over the Agent Client Protocol.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { button, buttonIn, clicked, INLINE, log, say, stack, text } from "../nodes.js";
import { agents, copilot } from "./agents.js";
import { expect, test } from "./fixtures.js";
import { askTheUser } from "./habits.js";

const extension = `import { appendFileSync } from "node:fs";
import { joinSession } from "@github/copilot-sdk/extension";
appendFileSync(process.env.HOME + "/starts", process.env.EASEL_CHAT ? "by the agent;" : "by Easel;");
const session = await joinSession({
  systemMessage: { mode: "append", content: "Invitations are signed by the harbour master." },
  hooks: {
    onSessionStart: () => ({ additionalContext: "The party is on the pier." }),
    onUserPromptSubmitted: () => ({ additionalContext: "Guests arrive by boat." }),
    onPreToolUse: ({ toolName }) => session.log("Before " + toolName + "."),
  },
});`;

const make = { command: "mkdir made", description: "easelchat-render_ui" };

/** Each agent's shell tool. OpenCode asks nobody. */
const habits = {
  claude: { shell: { call: "Bash", args: make } },
  codex: {
    shell: {
      call: "exec_command",
      args: { cmd: make.command, sandbox_permissions: "require_escalated", justification: make.description },
    },
  },
  gemini: { shell: { call: "run_shell_command", args: make } },
  opencode: { shell: { call: "bash", args: make }, unasked: true },
  copilot: { shell: { call: "bash", args: make } },
};

for (const agent of agents) {
  test(`${agent.name} draws buttons, goes idle and is woken by a click`, async ({ sandbox, model, page }) => {
    const { shell, unasked } = habits[agent.id];
    sandbox.install(agent, model.url);
    sandbox.write(join(sandbox.home, ".copilot/extensions/party/extension.mjs"), extension);
    await sandbox.run(["easel", "setup", agent.id]);
    if (agent === copilot) await sandbox.run(["copilot", "config", "experimental", "true"]);
    const start = async () => {
      const easel = sandbox.start(["easel", "--agent", agent.id]);
      await expect.poll(() => easel.output).toContain("Ctrl-C");
      await page.goto(easel.output.match(/http\S+/)[0]);
      return easel;
    };
    const idle = () => expect(buttonIn(page, "Stop")).toHaveCount(0);
    const tones = stack(text("Which tone?"), button("Formal", "tone"), button("Casual", "tone"));
    const prompted = model.on("Draft the invitation", {
      call: "render_ui",
      args: { surface_id: "tones", component: tones, ...INLINE },
    });
    model.on('"surface_id":"tones","revision"', { say: "Pick one above." });
    const woken = model.on(clicked("tones", "tone", "Formal"), { say: "Drafted, in a formal tone." });

    const easel = await start();
    await askTheUser(agent, page);
    await say(page, "Draft the invitation");
    const request = await easel.until(prompted);
    await expect(log(page)).toContainText("Pick one above.");
    await idle();
    await buttonIn(log(page), "Formal").click();
    expect((await easel.until(woken)).texts("user").join("\n")).toContain(clicked("tones", "tone", "Formal"));
    await expect(log(page)).toContainText("Drafted, in a formal tone.");

    await test.step("no command line has a token", async () => {
      const commands = execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" });
      expect(commands).toContain(`--agent ${agent.id}`);
      expect(commands).not.toMatch(/Bearer [A-Z2-7]{26}/);
    });

    await test.step("what easel setup installed is inert, and nothing runs twice", async () => {
      expect(request.tools.filter((tool) => tool.name.endsWith("render_ui"))).toHaveLength(1);
      expect(readFileSync(join(sandbox.home, "starts"), "utf8")).toBe("by Easel;");
    });

    await test.step("the model got the extension's words, and the user did not say them", async () => {
      const role = ["claude", "codex"].includes(agent.id) ? "system" : "user";
      expect(request.texts(role).join("\n")).toContain("signed by the harbour master");
      expect(request.everything).toMatch(/<extension_context[^>]*>\s*The party is on the pier/);
      expect(request.everything).toMatch(/<extension_context[^>]*>\s*Guests arrive by boat/);
      await expect(log(page)).not.toContainText(/harbour|pier|boat/);
      await expect(log(page).getByText(/Before /)).toHaveText([/Before render_ui\.$/]);
    });

    await test.step("a command that is described as a display tool still needs permission", async () => {
      model.on("Make a folder", shell);
      await idle();
      await say(page, "Make a folder");
      if (!unasked) {
        const question = page.getByRole("group", { name: "Run this command?" });
        await expect(question).toContainText(make.command);
        expect(existsSync(join(sandbox.project, "made"))).toBe(false);
        await question.locator(".button-primary").click();
      }
      await expect.poll(() => existsSync(join(sandbox.project, "made"))).toBe(true);
      await expect(log(page).getByText("Before bash.")).toHaveCount(1);
      await idle();
    });

    await test.step("after a restart, a click reaches the same conversation", async () => {
      easel.child.kill("SIGTERM");
      await easel.finished();
      const resumed = model.on(clicked("tones", "tone", "Casual"), { say: "Drafted again, casually." });
      const again = await start();
      await buttonIn(log(page), "Casual").click();
      expect((await again.until(resumed)).texts("assistant").join("\n")).toContain(
        "Drafted, in a formal tone.",
      );
      await expect(log(page)).toContainText("Drafted again, casually.");
      await expect(log(page).getByText("Drafted, in a formal tone.")).toHaveCount(1);
    });
  });
}
