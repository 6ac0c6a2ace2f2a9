// How each agent is started, pointed at the scripted model, and given an MCP server.

import { arch } from "node:process";

/**
 * @typedef {object} Agent
 * @property {string} id Its name in Easel's commands.
 * @property {string} name Its name on the page.
 * @property {Record<string, string>} programs What goes on the PATH, from node_modules. Install scripts
 *   are off, so a native program is taken straight from its platform's package.
 * @property {(url: string) => Record<string, string>} env Variables, given the model's address.
 * @property {(url: string) => Record<string, string | object>} settings Files in HOME. Objects become JSON.
 * @property {(name: string, command: string[]) => string[]} addServer Registers a stdio MCP server.
 * @property {(prompt: string, server: string) => string[]} ask Runs one turn, with that server's tools allowed.
 * @property {string[]} acp Speaks the Agent Client Protocol on stdio.
 */

/** @type {Agent} */
export const claude = {
  id: "claude",
  name: "Claude Code",
  programs: {
    claude: `@anthropic-ai/claude-code-linux-${arch}/claude`,
    "claude-agent-acp": ".bin/claude-agent-acp",
  },
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "scripted",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  settings: () => ({}),
  addServer: (name, command) => ["claude", "mcp", "add", "--scope", "user", name, "--", ...command],
  ask: (prompt, server) => ["claude", "-p", prompt, "--allowedTools", `mcp__${server}`],
  acp: ["claude-agent-acp"],
};

/** @type {Agent} */
export const codex = {
  id: "codex",
  name: "Codex",
  programs: { codex: "@openai/codex/bin/codex.js", "codex-acp": ".bin/codex-acp" },
  env: () => ({ SCRIPTED_KEY: "scripted" }),
  settings: (url) => ({
    ".codex/config.toml": `model = "scripted"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`,
  }),
  addServer: (name, command) => ["codex", "mcp", "add", name, "--", ...command],
  // Codex runs tools that are marked read-only without asking.
  ask: (prompt) => ["codex", "exec", prompt],
  acp: ["codex-acp"],
};

/** @type {Agent} */
export const gemini = {
  id: "gemini",
  name: "Gemini CLI",
  programs: { gemini: ".bin/gemini" },
  env: (url) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "scripted",
    GEMINI_MODEL: "gemini-2.5-flash",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  }),
  settings: () => ({
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    },
  }),
  addServer: (name, command) => ["gemini", "mcp", "add", "--scope", "user", "--trust", name, ...command],
  ask: (prompt) => ["gemini", "-p", prompt],
  acp: ["gemini", "--acp"],
};

/** @type {Agent} */
export const opencode = {
  id: "opencode",
  name: "OpenCode",
  programs: { opencode: `opencode-linux-${arch}/bin/opencode` },
  env: () => ({
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    // Before it loads any plugin it installs a package of its own, and would retry that for over a minute.
    npm_config_offline: "true",
  }),
  settings: (url) => ({
    ".config/opencode/opencode.json": {
      model: "scripted/model",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: "scripted" },
          models: { model: { modalities: { input: ["text", "image"], output: ["text"] } } },
        },
      },
    },
  }),
  addServer: (name, command) => ["opencode", "mcp", "add", name, "--", ...command],
  ask: (prompt) => ["opencode", "run", prompt],
  acp: ["opencode", "acp"],
};

/** @type {Agent} */
export const copilot = {
  id: "copilot",
  name: "Copilot CLI",
  programs: { copilot: `@github/copilot-linux-${arch}/copilot` },
  env: (url) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "scripted",
    COPILOT_MODEL: "gpt-4.1",
  }),
  settings: () => ({}),
  addServer: (name, command) => ["copilot", "mcp", "add", name, "--", ...command],
  ask: (prompt, server) => ["copilot", "-p", prompt, "--allow-tool", server],
  acp: ["copilot", "--acp"],
};

export const agents = [claude, codex, gemini, opencode, copilot];
