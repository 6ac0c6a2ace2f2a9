// How each agent behaves in its terminal UI.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "./fixtures.js";

/**
 * For each agent: the answers to its first-run questions, the settings files that setup edits, what it
 * shows when it is ready, the step that setup leaves to the user, how it reads a file, and what a hook may
 * rewrite of that.
 */
export const habits = {
  claude: {
    answers: ({ project }) => ({
      ".claude.json": {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        customApiKeyResponses: { approved: ["scripted"] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
      ".claude/settings.json": { permissions: { defaultMode: "default" } },
    }),
    edited: [".claude/settings.json"],
    ready: /❯/,
    // It takes a prompt before its servers have connected.
    async connected({ model, terminal }) {
      const greet = (line) => terminal.enter(line, model.on(line, { say: "Hello." }));
      for (let n = 1; !(await greet(`Greeting ${n}`)).tool("render_ui"); n++) expect(n).toBeLessThan(20);
    },
    open: (file_path) => ({ call: "Read", args: { file_path } }),
    rewrites: { args: true, result: false },
  },
  codex: {
    answers: ({ project }, read) => ({
      ".codex/config.toml": `${read(".codex/config.toml")}\n# Mine\n[projects."${project}"]\ntrust_level = "trusted"\n`,
    }),
    edited: [".codex/config.toml", ".codex/hooks.json"],
    ready: /›/,
    open: (path) => ({ call: "exec_command", args: { cmd: `cat ${path}` } }),
    rewrites: { args: false, result: true },
    manual: "trust Easel's hooks",
    async inside(terminal) {
      await terminal.shows(/Trust all/i);
      terminal.press("Down", "Enter");
      await expect.poll(() => terminal.screen).not.toMatch(/Trust all/i);
    },
  },
  gemini: {
    edited: [".gemini/settings.json"],
    ready: /Type your message/,
    open: (file_path) => ({ call: "read_file", args: { file_path } }),
    rewrites: { args: true, result: true },
  },
  opencode: {
    edited: [".config/opencode/opencode.json"],
    ready: /Ask anything/,
    open: (filePath) => ({ call: "read", args: { filePath } }),
    rewrites: { args: true, result: true },
  },
  copilot: {
    answers: ({ project }) => ({ ".copilot/config.json": { trustedFolders: [project] } }),
    edited: [".copilot/mcp-config.json"],
    ready: /❯/,
    // It takes a prompt before its extensions have loaded.
    async connected({ sandbox }) {
      const logs = join(sandbox.home, ".copilot/logs");
      const logged = () =>
        readdirSync(logs)
          .map((name) => readFileSync(join(logs, name), "utf8"))
          .join();
      await expect.poll(logged, { timeout: 60_000 }).toContain("=== ready ===");
    },
    manual: "copilot config experimental true",
    before: (sandbox) => sandbox.run(["copilot", "config", "experimental", "true"]),
  },
};

/** Returns a file of the sandbox's HOME, if it is there. */
export const readHome = ({ home }, name) =>
  existsSync(join(home, name)) ? readFileSync(join(home, name), "utf8") : undefined;

/** Installs an agent with its first-run questions answered. */
export function install(agent, { sandbox, model }) {
  sandbox.install(agent, model.url);
  const answers = habits[agent.id].answers?.(sandbox, (name) => readHome(sandbox, name));
  for (const [name, content] of Object.entries(answers ?? {}))
    sandbox.write(join(sandbox.home, name), content);
}

/** Starts an agent that has been set up, and waits until it has Easel. */
export async function launch(agent, { sandbox, model, terminal }, ...args) {
  const { before, inside, ready, connected } = habits[agent.id];
  await before?.(sandbox);
  await terminal.start([agent.id, ...args]);
  await inside?.(terminal);
  await terminal.shows(ready);
  await connected?.({ sandbox, model, terminal });
}

/** In the chat, chooses the mode in which an agent asks the user about a tool, and not a second model. */
export async function askTheUser(agent, page) {
  const mode = { claude: "default", codex: "workspace-write" }[agent.id];
  const modes = page.getByRole("combobox", { name: /mode$|approval/i }).first();
  if (mode) await modes.selectOption(mode);
}
