// Package agents is the one table of what differs from one coding agent to the next: names, commands, time
// limits, settings files, and how a message gets in.
package agents

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// An Agent is a coding agent.
type Agent struct {
	// ID names its program, and it in Easel's commands. It is empty for one that Easel does not know.
	ID   string
	Name string

	// Client is part of the name under which its MCP client introduces itself.
	Client string
	// ToolPrefix is what it puts before the names of Easel's tools.
	ToolPrefix string
	// MaxWait ends a wait before the agent would give up on the call or move it to the background.
	MaxWait time.Duration
	// CallLimit is when it gives up on a call whatever progress is reported, or 0 if it does not.
	CallLimit time.Duration
	// ResultBudget is how many bytes of a result it passes to its model uncut, or 0 if that is not known.
	ResultBudget int
	// ConversationVariable is where it tells an MCP server which conversation it started in.
	ConversationVariable string

	// TrustAdvice says how to trust a folder, for an agent that uses no MCP server in one that is not trusted.
	TrustAdvice string

	Bridge   Bridge
	Plans    Plans
	Chat     Chat
	Bare     Bare
	Settings Settings
}

// A Route is how a message gets into an agent in its terminal.
type Route int

// The routes.
const (
	// ByPlugin has a plugin inside the agent ask for the next message, and submit it.
	ByPlugin Route = iota
	// ByQueue has Easel run the agent's `queue` command.
	ByQueue
	// ByHolding keeps the end-of-turn hook from returning, and answers it with the message.
	ByHolding
)

// Bridge describes the agent as its bridge meets it.
type Bridge struct {
	Route Route
	// OneShot are the arguments with which it ends after one turn.
	OneShot []string
	// Observes is set if its bridge only hears of prompts and tool calls, and cannot affect them.
	Observes bool
	// Forks is set if it runs its plugin in a process of its own.
	Forks bool
	// Pauses is set if, once interrupted, it starts no turn until the user has typed a prompt.
	Pauses bool
	// PerFolder is set if one process serves several folders, and starts an Easel in each.
	PerFolder bool
	// NodeModules is set if its plugins can import Node's modules.
	NodeModules bool
	// RunsExtensions is set if it can load the user's and the project's extensions itself.
	RunsExtensions bool
}

// Plans describes the hook by which its plans can be reviewed.
type Plans struct {
	// Event is the one in which it asks for a plan's approval, or "" if it has none.
	Event string
	// After is the next that can carry an approval's comments, if Event cannot. Tool is the one that both are about, if any.
	After, Tool string
	// Title is set if, in a chat, it asks for the approval by a title alone: these words, and then the plan's file.
	Title string
	// Advice tells the user what to expect, with or without a hook.
	Advice string
}

// Chat says how to run the agent under the Agent Client Protocol.
type Chat struct {
	// Command is the agent's own program, or an adapter for it.
	Command []string
	// Install and Login are shell commands. Login needs nothing but what Install brings.
	Install, Login string
	// ShowsHeadersAs is the name by which it introduces itself, if it puts an MCP server's headers on a command line, where
	// other users can read them. It fills in variables there.
	ShowsHeadersAs string
}

// Settings says where the agent keeps the user's settings.
type Settings struct {
	// The folder is Below the one that Variable names, or else below Default in the user's home.
	Variable, Default, Below string
	// Marker is a file in the folder that shows that the agent has been used, if the folder itself does not.
	Marker string
	// Servers, Options and Hooks are the files that list its MCP servers, hold its other settings, and name its hooks.
	Servers, Options, Hooks string
}

// usualWait is short of the minute after which several clients give up.
const usualWait = 50 * time.Second

// All returns the agents that Easel knows. The caller must not change them.
func All() []Agent { return table() }

var table = sync.OnceValue(func() []Agent {
	const npm = "npm install -g "
	return []Agent{{
		ID: "claude", Name: "Claude Code", Client: "claude-code", ToolPrefix: "mcp__easel__",
		MaxWait: 110 * time.Second, ResultBudget: 30_000, ConversationVariable: "CLAUDE_CODE_SESSION_ID",
		Bridge: Bridge{OneShot: []string{"-p", "--print"}, Pauses: true},
		Plans: Plans{
			Event: "PermissionRequest", After: "PostToolUse", Tool: "ExitPlanMode",
			Advice: "Claude Code's plans open in Easel. Your verdict there answers its dialog.",
		},
		Chat: Chat{
			Command: []string{"claude-agent-acp"}, Install: npm + "@agentclientprotocol/claude-agent-acp",
			Login: "claude-agent-acp --cli auth login", ShowsHeadersAs: "@agentclientprotocol/claude-agent-acp",
		},
		Bare:     Bare{Meta: bareClaude},
		Settings: Settings{Variable: "CLAUDE_CONFIG_DIR", Default: ".claude", Servers: ".claude.json", Options: "settings.json"},
	}, {
		ID: "codex", Name: "Codex", Client: "codex", ToolPrefix: "mcp__easel__",
		MaxWait: 25 * time.Second, CallLimit: 5 * time.Minute, ResultBudget: 10_000,
		Bridge: Bridge{Route: ByQueue, OneShot: []string{"exec", "e", "review"}, Pauses: true},
		Plans: Plans{
			Event: "Stop", After: "UserPromptSubmit",
			Advice: "Codex's plans open in Easel. No hook can end its plan mode, so after you approve one, confirm it in the terminal.",
		},
		Chat:     Chat{Command: []string{"codex-acp"}, Install: npm + "@agentclientprotocol/codex-acp", Login: "codex-acp cli login"},
		Bare:     Bare{Prepare: bareCodex},
		Settings: Settings{Variable: "CODEX_HOME", Default: ".codex", Servers: "config.toml", Hooks: "hooks.json"},
	}, {
		ID: "gemini", Name: "Gemini CLI", Client: "gemini", ToolPrefix: "mcp_easel_",
		MaxWait: usualWait, CallLimit: 10 * time.Minute, ResultBudget: 30_000,
		TrustAdvice: "Gemini CLI uses MCP servers only in folders that you trust: start `gemini` there, and trust the folder " +
			"when it asks or with /permissions.",
		Bridge: Bridge{Route: ByHolding},
		Plans: Plans{
			Event: "BeforeTool", After: "AfterTool", Tool: "exit_plan_mode", Title: "Requesting plan approval for: ",
			Advice: "Gemini CLI's plans open in Easel. No hook can skip its dialog, so after you approve one, confirm it in the terminal.",
		},
		Chat: Chat{Command: []string{"gemini", "--acp"}, Install: npm + "@google/gemini-cli", Login: "gemini"},
		Bare: Bare{Prepare: bareGemini},
		Settings: Settings{
			Variable: "GEMINI_CLI_HOME", Below: ".gemini", Servers: "settings.json", Options: "settings.json", Hooks: "settings.json",
		},
	}, {
		ID: "opencode", Name: "OpenCode", Client: "opencode", ToolPrefix: "easel_",
		MaxWait: usualWait, ResultBudget: 30_000,
		Bridge: Bridge{OneShot: []string{"run"}, PerFolder: true, NodeModules: true},
		Plans: Plans{
			Advice: "OpenCode has no hook for plans. Ask it to \"put the plan up for review\", which its skill explains, " +
				"or run `easel review PLAN.md`.",
		},
		Chat:     Chat{Command: []string{"opencode", "acp"}, Install: npm + "opencode-ai", Login: "opencode auth login"},
		Bare:     Bare{Prepare: bareOpenCode},
		Settings: Settings{Variable: "XDG_CONFIG_HOME", Default: ".config", Below: "opencode", Servers: "opencode.json"},
	}, {
		ID: "copilot", Name: "Copilot CLI", Client: "copilot", ToolPrefix: "easel-",
		MaxWait: usualWait, ResultBudget: 18_000, ConversationVariable: "COPILOT_AGENT_SESSION_ID",
		Bridge: Bridge{OneShot: []string{"-p", "--prompt"}, Observes: true, Forks: true, NodeModules: true, RunsExtensions: true},
		Plans: Plans{
			Event:  "exit_plan_mode.requested",
			Advice: "Copilot CLI's plans open in Easel. Your verdict there answers its dialog.",
		},
		Chat: Chat{Command: []string{"copilot", "--acp"}, Install: npm + "@github/copilot", Login: "copilot login"},
		Bare: Bare{Prepare: bareCopilot, Remarks: []string{"Info: Disabled tools:", "Info: Unknown tool name in the tool allowlist:"}},
		// Easel itself makes Copilot's folder, for extensions.
		Settings: Settings{
			Variable: "COPILOT_HOME", Default: ".copilot", Marker: "config.json", Servers: "mcp-config.json", Options: "settings.json",
		},
	}}
})

// Lookup returns the agent with an id.
func Lookup(id string) (Agent, error) {
	var ids []string
	for _, a := range All() {
		if a.ID == id {
			return a, nil
		}
		ids = append(ids, a.ID)
	}
	return Agent{}, fmt.Errorf("there is no bridge for %q, only for %s", id, strings.Join(ids, ", "))
}

// OfClient returns the agent behind an MCP client, with cautious limits if Easel does not know it.
func OfClient(name, title string) Agent {
	lower := strings.ToLower(name)
	for _, a := range All() {
		if strings.Contains(lower, a.Client) {
			return a
		}
	}
	return Agent{Name: fmt.Sprintf("%.40s", cmp.Or(title, name)), MaxWait: usualWait}
}

// ShowsHeaders reports whether the agent that introduces itself by a name in a chat puts headers on a command line.
func ShowsHeaders(name string) bool {
	return name != "" && slices.ContainsFunc(All(), func(a Agent) bool { return a.Chat.ShowsHeadersAs == name })
}

// Stays reports whether the agent, started with these arguments, is still there after its turn.
func (b Bridge) Stays(args []string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(b.OneShot, name)
	})
}

// Folder returns the folder of the agent's settings, for a user with this home and environment.
func (s Settings) Folder(home string, getenv func(string) string) string {
	return filepath.Join(cmp.Or(getenv(s.Variable), filepath.Join(home, s.Default)), s.Below)
}
