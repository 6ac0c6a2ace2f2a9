package acp

import (
	"io"
	"os/exec"
	"path/filepath"
)

// Custom is the id of an agent that the user gave as a command.
const Custom = "custom"

// A Spec says how to run an agent.
type Spec struct {
	ID, Name string
	// Command speaks ACP on its standard streams.
	Command []string
	// Serve stands in for Command, for an agent inside this process. It returns when its input ends.
	Serve func(in io.Reader, out io.Writer)
	// Opener is a prompt that begins each conversation, for an agent that speaks first.
	Opener string

	// program is the agent itself, if Command is only an adapter for it.
	program string
	// install and login are shell commands.
	install, login string
}

// Presets returns the agents that Easel knows by name.
func Presets() []Spec {
	const npm = "npm install -g "
	return []Spec{
		{ID: "claude", Name: "Claude Code", Command: []string{"claude-agent-acp"}, program: "claude", install: npm + "@agentclientprotocol/claude-agent-acp", login: "claude /login"},
		{ID: "codex", Name: "Codex", Command: []string{"codex-acp"}, program: "codex", install: npm + "@agentclientprotocol/codex-acp", login: "codex login"},
		{ID: "gemini", Name: "Gemini CLI", Command: []string{"gemini", "--acp"}, install: npm + "@google/gemini-cli", login: "gemini"},
		{ID: "opencode", Name: "OpenCode", Command: []string{"opencode", "acp"}, install: npm + "opencode-ai", login: "opencode auth login"},
		{ID: "copilot", Name: "Copilot CLI", Command: []string{"copilot", "--acp"}, install: npm + "@github/copilot", login: "copilot login"},
	}
}

// FromCommand returns the spec of any program that speaks ACP.
func FromCommand(command []string) Spec {
	return Spec{ID: Custom, Name: filepath.Base(command[0]), Command: command}
}

// The states of a [Choice].
const (
	Found     = "found"
	NoAdapter = "no_adapter"
	Missing   = "missing"
)

// A Choice is an agent as the page offers it.
type Choice struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	State   string `json:"state"`
	Install string `json:"install,omitempty"`
}

// Find looks for the agent's programs, and runs none of them.
func (s Spec) Find() Choice {
	c := Choice{ID: s.ID, Name: s.Name, State: Missing, Install: s.install}
	switch {
	case s.Serve != nil || installed(s.Command[0]):
		c.State, c.Install = Found, ""
	case s.program != "" && installed(s.program):
		c.State = NoAdapter
	}
	return c
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
