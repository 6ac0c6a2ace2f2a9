// Each agent in its interactive terminal UI, connected by `easel setup`.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { button, buttonIn, clicked, INLINE, log, stack, text } from "../nodes.js";
import { agents, copilot, gemini } from "./agents.js";
import { expect, test } from "./fixtures.js";

/**
 * For each agent: the answers to its first-run questions, the settings files that setup edits, what it
 * shows when it is ready, and the step that setup leaves to the user.
 */
const habits = {
  claude: {
    answers: ({ project }) => ({
      ".claude.json": {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["scripted"] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
      ".claude/settings.json": { permissions: { defaultMode: "default" } },
    }),
    edited: [".claude/settings.json"],
    ready: /❯/,
  },
  codex: {
    answers: ({ project }, read) => ({
      ".codex/config.toml": `${read(".codex/config.toml")}\n# Mine\n[projects."${project}"]\ntrust_level = "trusted"\n`,
    }),
    edited: [".codex/config.toml", ".codex/hooks.json"],
    ready: /›/,
    manual: "trust Easel's hooks",
    async inside(terminal) {
      await terminal.shows(/Trust all/i);
      terminal.press("Down", "Enter");
      await expect.poll(() => terminal.screen).not.toMatch(/Trust all/i);
    },
  },
  gemini: { edited: [".gemini/settings.json"], ready: /Type your message/ },
  opencode: { edited: [".config/opencode/opencode.json"], ready: /Ask anything/ },
  copilot: {
    answers: ({ project }) => ({ ".copilot/config.json": { trustedFolders: [project] } }),
    edited: [".copilot/mcp-config.json"],
    ready: /❯/,
    manual: "copilot config experimental true",
    before: (sandbox) => sandbox.run(["copilot", "config", "experimental", "true"]),
  },
};

const extension = `import { joinSession } from "@github/copilot-sdk/extension";
const session = await joinSession({
  hooks: { onUserPromptSubmitted: () => ({ additionalContext: "Guests arrive by boat." }) },
});
session.on("assistant.message", ({ data }) => session.log("Heard: " + data.content));`;

for (const agent of agents) {
  const title = agent === gemini ? "has its turn held for a click" : "is woken by a click";
  test(`${agent.name} ${title}, after easel setup`, async ({ sandbox, model, terminal, page }) => {
    const { answers, edited, ready, manual, before, inside } = habits[agent.id];
    const read = (name) =>
      existsSync(join(sandbox.home, name)) ? readFileSync(join(sandbox.home, name), "utf8") : undefined;
    sandbox.install(agent, model.url);
    for (const [name, content] of Object.entries(answers?.(sandbox, read) ?? {})) {
      sandbox.write(join(sandbox.home, name), content);
    }
    // Copilot CLI would run this itself.
    if (agent !== copilot)
      sandbox.write(join(sandbox.home, ".copilot/extensions/party/extension.mjs"), extension);

    await test.step("--remove gives the settings back", async () => {
      const original = edited.map(read);
      await sandbox.run(["easel", "setup", agent.id]);
      for (const name of edited) expect(read(name)).toContain("easel");
      await sandbox.run(["easel", "setup", agent.id, "--remove"]);
      expect(edited.map(read)).toEqual(original);
    });

    const steps = (await sandbox.run(["easel", "setup", agent.id])).match(/^One step is left.*/gm) ?? [];
    expect(steps).toEqual(manual ? [expect.stringContaining(manual)] : []);
    await before?.(sandbox);
    await terminal.start([agent.id]);
    await inside?.(terminal);
    await terminal.shows(ready);

    const tones = stack(text("Which tone?"), button("Formal", "tone"), button("Casual", "tone"));
    const click = clicked("tones", "tone", "Formal");
    const prompted = model.on("Draft the invitation", {
      call: "render_ui",
      args: { surface_id: "tones", component: tones, ...INLINE },
    });
    const drawn = model.on('"surface_id":"tones","revision"', { say: "Pick one on the page." });
    const reply = Promise.withResolvers();
    const woken = model.on(click, () => reply.promise);

    const first = await terminal.enter("Draft the invitation", prompted);
    expect(first.tool("render_ui").description).toContain("then end your turn");
    expect(first.everything).toContain("easel-ui");
    if (agent !== copilot) expect(first.everything).toContain("Guests arrive by boat.");
    const result = (await drawn).texts("tool").at(-1);
    expect(result).not.toContain("is not working");
    await page.goto(result.match(/"page":"(.*?)"/)[1]);
    const status = page.getByRole("status").filter({ hasText: agent.name });
    await terminal.shows("Pick one on the page.");
    await expect(status).toContainText(agent === gemini ? "is listening" : "is idle");

    await buttonIn(log(page), "Formal").click();
    await expect(status).toContainText("is working");
    reply.resolve({ say: "Drafted, in a formal tone." });
    const { news } = await woken;
    expect(news.filter((m) => m.text.includes(click)).map((m) => m.role)).toEqual(["user"]);
    await terminal.shows("Drafted, in a formal tone.");
    await expect(status).toContainText(agent === gemini ? "is not listening" : "is idle");
    if (agent !== copilot) await expect(log(page)).toContainText("Heard: Drafted, in a formal tone.");

    await test.step("the click came once", async () => {
      const last = await terminal.enter("Thank you", model.on("Thank you", { say: "Gladly." }));
      expect(last.messages.filter((m) => m.role !== "system" && m.text.includes(click))).toHaveLength(1);
    });

    expect(await sandbox.run(["easel", "doctor"])).toMatch(new RegExp(`^ok +${agent.name} `, "m"));
    await terminal.close();
    await sandbox.run(["easel", "setup", agent.id, "--remove"]);
    expect(await sandbox.run(["easel", "setup"])).toMatch(new RegExp(`${agent.name} +found, not set up`));
  });
}
