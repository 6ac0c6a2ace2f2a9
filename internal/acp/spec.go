package acp

import (
	"io"
	"os/exec"
	"path/filepath"

	"github.com/easel/easel/internal/agents"
)

// Custom is the id of an agent that the user gave as a command.
const Custom = "custom"

// A Spec says how to run an agent.
type Spec struct {
	ID, Name string
	agents.Chat
	Bare agents.Bare
	// Serve stands in for the command, for a scripted agent inside this process. It returns when its input ends.
	Serve func(in io.Reader, out io.Writer)
	// Opener is a prompt that begins each conversation, for an agent that speaks first.
	Opener string
}

// Presets returns the agents that Easel knows by name.
func Presets() (specs []Spec) {
	for _, a := range agents.All() {
		specs = append(specs, Spec{ID: a.ID, Name: a.Name, Chat: a.Chat, Bare: a.Bare})
	}
	return specs
}

// Scripted reports whether it only plays an agent, so that its conversations are not worth keeping.
func (s Spec) Scripted() bool { return s.Serve != nil }

// FromCommand returns the spec of any program that speaks ACP.
func FromCommand(command []string) Spec {
	return Spec{ID: Custom, Name: filepath.Base(command[0]), Chat: agents.Chat{Command: command}}
}

// The states of a [Choice].
const (
	Found     = "found"
	NoAdapter = "no_adapter"
	Missing   = "missing"
)

// A Choice is an agent as the page offers it.
type Choice struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// State is no_adapter if the agent is installed, but not the program that speaks ACP for it.
	State string `json:"state" ts:"'found' | 'no_adapter' | 'missing'"`
	// Install is the shell command that installs what is not there.
	Install string `json:"install,omitempty"`
}

// Find looks for the agent's programs, and runs none of them.
func (s Spec) Find() Choice {
	c := Choice{ID: s.ID, Name: s.Name, State: Missing, Install: s.Install}
	switch {
	case s.Serve != nil || installed(s.Command[0]):
		c.State, c.Install = Found, ""
	case s.ID != Custom && installed(s.ID):
		c.State = NoAdapter
	}
	return c
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
