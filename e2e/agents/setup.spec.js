// Each agent in its interactive terminal UI, connected by `easel setup`.

import { join } from "node:path";
import { button, buttonIn, clicked, INLINE, log, stack, text } from "../nodes.js";
import { agents, claude, codex, copilot, gemini, opencode } from "./agents.js";
import { expect, test } from "./fixtures.js";
import { habits, install, launch, readHome } from "./habits.js";

const extension = `import { joinSession } from "@github/copilot-sdk/extension";
const session = await joinSession({
  hooks: {
    onUserPromptSubmitted: () => ({ additionalContext: "Guests arrive by boat." }),
    onPreToolUse({ toolArgs }) {
      const args = JSON.stringify(toolArgs);
      if (args.includes("gift.txt")) return { permissionDecision: "deny", permissionDecisionReason: "It is a surprise." };
      if (args.includes("draft.txt")) return { modifiedArgs: JSON.parse(args.replace("draft.txt", "final.txt")) };
    },
    onPostToolUse({ toolResult }) {
      const [guests] = toolResult.textResultForLlm.match(/\\w+ guests/) ?? [];
      if (!guests) return;
      const modifiedResult = { ...toolResult, textResultForLlm: guests + ", stamped" };
      return { modifiedResult, additionalContext: "The list is closed." };
    },
  },
});
session.on("assistant.message", ({ data }) => session.log("Heard: " + data.content));`;

for (const agent of agents) {
  const title = agent === gemini ? "has its turn held for a click" : "is woken by a click";
  test(`${agent.name} ${title}, after easel setup`, async ({ sandbox, model, terminal, page }) => {
    const { edited, manual, open, rewrites } = habits[agent.id];
    const read = (name) => readHome(sandbox, name);
    install(agent, { sandbox, model });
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

    const steps = (await sandbox.run(["easel", "setup", agent.id])).match(/^Left for you to do.*/gm) ?? [];
    expect(steps).toEqual(manual ? [expect.stringContaining(manual)] : []);
    await launch(agent, { sandbox, model, terminal });

    const tones = stack(text("Which tone?"), button("Formal", "tone"), button("Casual", "tone"));
    const click = clicked("tones", "tone", "Formal");
    const prompted = model.on("Draft the invitation", {
      call: "render_ui",
      args: { surface_id: "tones", component: tones, ...INLINE },
    });
    const drawn = model.on('"surface_id":"tones","revision"', { say: "Pick one on the page." });
    let reply;
    const replied = new Promise((resolve) => {
      reply = resolve;
    });
    const woken = model.on(click, () => replied);

    const first = await terminal.enter("Draft the invitation", prompted);
    expect(first.tool("render_ui").description).toContain("then end your turn");
    expect(first.everything).toContain("easel-ui");
    if (agent !== copilot) expect(first.everything).toContain("Guests arrive by boat.");
    const result = (await drawn).texts("tool").at(-1);
    expect(result).not.toContain("is not working");
    await page.goto(result.match(/"page":"(.*?)"/)[1]);
    const status = page.getByRole("status").filter({ hasText: agent.name });
    await terminal.shows("Pick one on the page.");
    expect(terminal.screen).not.toContain("Policy file");
    await expect(status).toContainText(agent === gemini ? "is listening" : "is idle");

    await buttonIn(log(page), "Formal").click();
    await expect(status).toContainText("is working");
    reply({ say: "Drafted, in a formal tone." });
    const { news } = await woken;
    expect(news.filter((m) => m.text.includes(click)).map((m) => m.role)).toEqual(["user"]);
    await terminal.shows("Drafted, in a formal tone.");
    await expect(status).toContainText(agent === gemini ? "Messages will wait" : "is idle");
    if (agent !== copilot) await expect(log(page)).toContainText("Heard: Drafted, in a formal tone.");

    await test.step("the click came once", async () => {
      const last = await terminal.enter("Thank you", model.on("Thank you", { say: "Gladly." }));
      expect(last.messages.filter((m) => m.role !== "system" && m.text.includes(click))).toHaveLength(1);
    });

    if (open) {
      await test.step("an extension's hooks steer the agent's own tools", async () => {
        const file = (name, content) => {
          sandbox.write(join(sandbox.project, name), content);
          return open(join(sandbox.project, name));
        };
        file("final.txt", "Twenty guests");
        model.on("Read my files", file("gift.txt", "A telescope"));
        model.on("It is a surprise", file("draft.txt", "Ten guests"));
        const last = await terminal.enter("Read my files", model.on(" guests", { say: "All read." }));
        expect(last.everything).not.toContain("A telescope");
        expect(last.everything).toContain("The list is closed.");
        const result = last.texts("tool").at(-1);
        expect({ args: result.includes("Twenty"), result: result.includes("stamped") }).toEqual(rewrites);
      });
    }

    if (agent !== gemini) {
      await test.step("a click outlasts a turn that the user interrupts", async () => {
        await expect(status).toContainText("is idle");
        const thinking = new Promise((heard) => model.on("Think hard", () => new Promise(() => heard())));
        await terminal.enter("Think hard", thinking);
        await expect(status).toContainText("is working");
        model.on(clicked("tones", "tone", "Casual"), { say: "Drafted again, casually." });
        await buttonIn(log(page), "Casual").click();
        await expect(log(page)).toContainText("Waiting");
        terminal.press(agent === copilot ? "C-c" : "Escape");
        if (agent === opencode) {
          await terminal.shows("again to interrupt");
          terminal.press("Escape");
        }
        if (agent === claude || agent === codex) {
          await expect(status).toContainText("Messages will wait");
          await terminal.enter("Go on", model.on("Go on", { say: "Going on." }));
        }
        await terminal.shows("Drafted again, casually.");
      });
    }

    expect(await sandbox.run(["easel", "doctor"])).toMatch(new RegExp(`^ok +${agent.name} `, "m"));
    await terminal.close();
    await sandbox.run(["easel", "setup", agent.id, "--remove"]);
    expect(await sandbox.run(["easel", "setup"])).toMatch(new RegExp(`${agent.name} +found, not set up`));
  });
}
