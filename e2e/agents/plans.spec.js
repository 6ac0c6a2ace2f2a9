// Each agent's plan, reviewed on the page: from its terminal after `easel setup --review-plans`, and in the chat.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buttonIn, log, panel, say } from "../nodes.js";
import { claude, codex, copilot, gemini } from "./agents.js";
import { expect, test } from "./fixtures.js";
import { habits, install, launch, readHome } from "./habits.js";

const slowly = { timeout: 60_000 };
const planWith = (step) => `# Move the party\n\n1. Book the pier.\n2. ${step}\n`;
const [first, second] = [planWith("Send pigeons."), planWith("Send letters.")];
const pathIn = (request, pattern) => request.everything.match(pattern)[0];

/**
 * For each agent: how it gets into plan mode, the calls with which its model presents a plan and what the first of them
 * answers, its own dialog, whether that must confirm an approval, and what the model hears once it may go on.
 */
const planners = {
  claude: {
    args: ["--permission-mode", "plan"],
    env: { ENABLE_TOOL_SEARCH: "false" },
    write: (content, request) => ({
      call: "Write",
      args: { file_path: pathIn(request, /\/\S+\/plans\/[\w-]+\.md/), content },
    }),
    written: ["File created successfully", "has been updated"],
    present: { call: "ExitPlanMode", args: {} },
    dialog: /Would you like to proceed/,
    approved: "approved your plan",
  },
  codex: {
    // It forgets a mode that was chosen while it was starting.
    async enter({ model, terminal }) {
      await terminal.enter("Greetings", model.on("Greetings", { say: "Hello." }));
      await terminal.shows("Hello.");
      const planning = () => /Plan mode/.test(terminal.screen) || terminal.press("BTab");
      await expect.poll(planning, { ...slowly, intervals: [5000] }).toBe(true);
    },
    write: (text) => ({ say: `Here it is.\n\n<proposed_plan>\n${text}</proposed_plan>` }),
    dialog: /Implement this plan/,
    confirm: true,
    approved: "Implement the",
  },
  gemini: {
    args: ["--approval-mode", "plan"],
    write: (content, request) => ({
      call: "write_file",
      args: { file_path: join(pathIn(request, /[\w/.-]+\/plans/), "party.md"), content },
    }),
    written: ["Successfully created", "Successfully overwrote"],
    present: { call: "exit_plan_mode", args: { plan_filename: "party.md" } },
    dialog: /Ready to start implementation/,
    confirm: true,
    approved: "Plan approved",
  },
  copilot: {
    args: ["--plan"],
    write(text, request) {
      writeFileSync(pathIn(request, /\/[\w/.-]+\/plan\.md/), text);
      return { call: "exit_plan_mode", args: { summary: "Move the party" } };
    },
    dialog: /Plan Ready for Review|Enable autopilot mode/,
    approved: "Plan approved",
  },
};

/** Has the model present a plan when it hears a cue. */
function plans(agent, model, cue, text) {
  const { write, written = [], present } = planners[agent.id];
  for (const result of written) model.on(result, present);
  return model.on(cue, (request) => write(text, request));
}

/** Gives the sandbox a browser that only notes its links, and returns what reads those. */
function noteLinks(sandbox) {
  const path = join(sandbox.root, "links");
  delete sandbox.env.EASEL_NO_OPEN;
  writeFileSync(join(sandbox.bin, "xdg-open"), `#!/bin/sh\necho "$1" >> ${path}\n`, { mode: 0o755 });
  return () => (existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : []);
}

const ownerToken = (page) => page.evaluate(() => JSON.parse(sessionStorage.getItem("easel:token")).token);

/** Takes the first choice of an agent's dialog. */
async function choose(terminal, dialog) {
  await terminal.shows(dialog);
  const answered = () => !dialog.test(terminal.screen) || terminal.press("Enter");
  await expect.poll(answered, { intervals: [1000] }).toBe(true);
}

/** Waits for the plan that has a step, and gives a verdict with a note. */
async function judge(page, step, verdict, note) {
  await expect(panel(page).getByText(step)).toBeVisible(slowly);
  await page.getByRole("textbox", { name: "Note" }).fill(note, slowly);
  await buttonIn(panel(page), verdict).click();
}

for (const agent of [claude, codex, gemini, copilot]) {
  const { args = [], env, enter, dialog, confirm, approved } = planners[agent.id];

  /** Starts the agent, has it present the first plan, and opens the link that Easel gives the browser. */
  async function begin({ sandbox, model, terminal, page }) {
    const links = noteLinks(sandbox);
    Object.assign(sandbox.env, env);
    await launch(agent, { sandbox, model, terminal }, ...args);
    await enter?.({ model, terminal });
    await terminal.enter("Plan the move", plans(agent, model, "Plan the move", first));
    await expect.poll(links, slowly).toHaveLength(1);
    await page.goto(links()[0]);
    return links;
  }

  test(`${agent.name} revises its plan, and goes on once it is approved`, async ({
    sandbox,
    model,
    terminal,
    page,
  }) => {
    install(agent, { sandbox, model });
    await test.step("the hook can be removed alone, or with the rest", async () => {
      const settings = () => habits[agent.id].edited.map((name) => readHome(sandbox, name));
      const original = settings();
      await sandbox.run(["easel", "setup", agent.id]);
      const connected = settings();
      await sandbox.run(["easel", "setup", agent.id, "--review-plans"]);
      await sandbox.run(["easel", "setup", agent.id, "--review-plans", "--remove"]);
      expect(settings()).toEqual(connected);
      await sandbox.run(["easel", "setup", agent.id, "--review-plans"]);
      await sandbox.run(["easel", "setup", agent.id, "--remove"]);
      expect(settings()).toEqual(original);
    });
    await sandbox.run(["easel", "setup", agent.id, "--review-plans"]);
    const links = await begin({ sandbox, model, terminal, page });

    const revised = plans(agent, model, "No birds, please", second);
    await judge(page, "Send pigeons.", "Request changes", "No birds, please");
    expect((await revised).news.at(-1).text).toContain("asks for changes");

    const going = model.on(approved, { say: "Moving the party." });
    await judge(page, "Send letters.", "Approve", "Use blue ink");
    if (confirm) await choose(terminal, dialog);
    await going;
    await expect.poll(() => model.requests.some((r) => r.everything.includes("Use blue ink"))).toBe(true);
    await terminal.shows("Moving the party.");
    await expect(page.getByRole("tab")).toHaveCount(1);
    expect(links()).toHaveLength(1);
    expect(model.requests.at(-1).everything).not.toContain(await ownerToken(page));
    expect(await sandbox.run(["easel", "sessions"])).not.toContain("review-");
  });

  test(`${agent.name} asks in its terminal when the plan's tab is closed`, async ({
    sandbox,
    model,
    terminal,
    page,
  }) => {
    install(agent, { sandbox, model });
    await sandbox.run(["easel", "setup", agent.id, "--review-plans"]);
    let went = false;
    model.on(approved, { say: "Moving the party." }).then(() => {
      went = true;
    });
    const links = await begin({ sandbox, model, terminal, page });
    await expect(panel(page).getByText("Send pigeons.")).toBeVisible(slowly);
    await page.goto("about:blank");
    const hooks = async () => await sandbox.run(["ps", "-e", "-o", "args"]);
    await expect.poll(hooks, slowly).not.toContain("plan-hook");
    await terminal.shows(dialog);
    await page.goto(links()[0]);
    await expect(log(page)).toContainText("went back to the terminal");
    await expect(buttonIn(page, "Approve")).toHaveCount(0);
    expect({ went, opened: links().length }).toEqual({ went: false, opened: 1 });
  });

  if (confirm) continue; // its dialog comes only after the hook
  test(`${agent.name} takes an answer in its terminal, which ends the review`, async ({
    sandbox,
    model,
    terminal,
    page,
  }) => {
    install(agent, { sandbox, model });
    await sandbox.run(["easel", "setup", agent.id, "--review-plans"]);
    model.on(approved, { say: "Moving the party." });
    await begin({ sandbox, model, terminal, page });
    await expect(buttonIn(page, "Approve")).toBeVisible(slowly);
    await terminal.shows(dialog);
    terminal.press("Escape");
    await expect(buttonIn(page, "Approve")).toHaveCount(0);

    await terminal.enter("Plan it anew", plans(agent, model, "Plan it anew", second));
    await expect(buttonIn(page, "Approve")).toBeVisible(slowly);
    await choose(terminal, dialog);
    await terminal.shows("Moving the party.");
    await expect(buttonIn(page, "Approve")).toHaveCount(0);
  });
}

// Copilot CLI and OpenCode ask for no plan's approval in a chat.
for (const agent of [claude, codex, gemini]) {
  test(`${agent.name} has its plan reviewed in the chat`, async ({ sandbox, model, page }) => {
    sandbox.install(agent, model.url);
    Object.assign(sandbox.env, planners[agent.id].env);
    await sandbox.run(["easel", "setup", agent.id, "--review-plans"]);
    const easel = sandbox.start(["easel", "--agent", agent.id]);
    await expect.poll(() => easel.output).toContain("Ctrl-C");
    await page.goto(easel.output.match(/http\S+/)[0]);
    const modes = page.getByRole("combobox").filter({ has: page.getByRole("option", { name: /^plan/i }) });
    await modes.selectOption(
      await modes.getByRole("option", { name: /^plan/i }).getAttribute("value", slowly),
    );
    plans(agent, model, "Plan the move", first);
    await say(page, "Plan the move");

    const revised = plans(agent, model, "No birds, please", second);
    await judge(page, "Send pigeons.", "Request changes", "No birds, please");
    await revised;
    model.on(planners[agent.id].approved, { say: "Moving the party." });
    const told = model.on("Use blue ink", { say: "Blue it is." });
    await judge(page, "Send letters.", "Approve", "Use blue ink");
    await expect(log(page)).toContainText("Moving the party.", slowly);
    await told;
    await expect(modes).not.toHaveValue(/yolo|bypass|full/i);
    await expect(page.getByRole("tab")).toHaveCount(1);
  });
}
