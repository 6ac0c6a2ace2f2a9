// Package setup connects Easel to a coding agent: it registers the MCP server, and installs the agent's
// bridge and two skills. It also puts `easel wrap` in front of the agent's other servers.
//
// A [Plan] lists only what differs from how it should be, so running it twice is harmless and an empty
// one means that all is well. Every settings file is read before any is written. An edit touches no byte
// but those of Easel's own entries, and removing them gives the file back as it was.
package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/easel/easel/internal/agents"
)

// serverName is what agents know Easel's MCP server by.
const serverName = "easel"

// A Machine is where agents are set up.
type Machine struct {
	// Home is the user's folder, and State is Easel's.
	Home, State string
	// Dir is the folder that the user is in.
	Dir string
	// Program is the path by which agents start Easel.
	Program string
	// Original is set if Program is to be a copy, and is the file to copy.
	Original string
	// Getenv reads the variables that move agents' folders.
	Getenv func(name string) string
	// Pinned are variables to write into a registration, beside those that it has.
	Pinned map[string]string
	// Passed names the variables that Easel reads, for an agent that passes on only those it is told to.
	Passed []string
	// DisplayTools are the tools to approve in advance.
	DisplayTools []string
	// ReviewPlans, if set, says whether the agent's plans are to open for review. By default that stays as it is.
	ReviewPlans *bool
}

// A Part is one of the things that connect an agent.
type Part string

// The parts.
const (
	Program      Part = "copy of the program"
	Registration Part = "MCP server"
	Bridge       Part = "bridge"
	PlanHook     Part = "plan hook"
	Skill        Part = "skill"
	Approval     Part = "approval of display tools"
)

// A Step is one change.
type Step struct {
	Part Part
	// Path is the file or folder that changes.
	Path string
	// Removes is set if it takes the part away.
	Removes bool
	// Via is the agent's own command that makes the change, if one does.
	Via   string
	apply func(context.Context) error
}

// A Plan is what it takes to connect an agent, or to disconnect it.
type Plan struct {
	Steps []Step
	// Registered is set if the agent has Easel's MCP server already, in whatever form.
	Registered bool
	// Plain is set if that is a registration by hand, which expects no bridge.
	Plain bool
	// ReviewsPlans is set if the agent has the plan hook, or is to get it.
	ReviewsPlans bool
	// Variables are those of the registration.
	Variables map[string]string
	// Manual are the steps that only the user can take.
	Manual []string
	// StillWrapped says which servers a removal leaves in need of Easel.
	StillWrapped []string
	// Notes are worth knowing, and need no action.
	Notes []string

	machine Machine
	agent   agents.Agent
	remove  bool
	receipt *receipt
	err     error
}

// Found reports whether an agent is on the PATH, or has been used on this machine.
func (m Machine) Found(agent agents.Agent) bool {
	if _, err := exec.LookPath(agent.ID); err == nil {
		return true
	}
	_, err := os.Stat(filepath.Join(agent.Settings.Folder(m.Home, m.Getenv), agent.Settings.Marker))
	return err == nil
}

// Plan works out how to connect an agent, or to remove what did. It changes nothing.
func (m Machine) Plan(agent agents.Agent, remove bool) (*Plan, error) {
	p := &Plan{machine: m, agent: agent, remove: remove, receipt: readReceipt(filepath.Join(m.State, "setup", agent.ID+".json"))}
	if !remove {
		p.Steps = m.programSteps()
	}
	map[string]func(dir string){
		"claude": p.claude, "codex": p.codex, "gemini": p.gemini, "opencode": p.opencode, "copilot": p.copilot,
	}[agent.ID](agent.Settings.Folder(m.Home, m.Getenv))
	if remove {
		p.unwrapAll()
	}
	for i, step := range p.Steps {
		p.Steps[i].Removes = remove || step.Part == PlanHook && !p.ReviewsPlans
	}
	return p, p.err
}

// Apply takes the steps in order, and calls done after each.
func (p *Plan) Apply(ctx context.Context, done func(Step)) error {
	if !p.remove {
		if err := p.receipt.save(); err != nil {
			return err
		}
	}
	for _, step := range p.Steps {
		if err := step.apply(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.Part, err)
		}
		done(step)
	}
	if p.remove {
		return p.receipt.discard()
	}
	return nil
}

// Short abbreviates a path in the user's folder.
func (m Machine) Short(path string) string {
	if rest, ok := strings.CutPrefix(path, m.Home+string(filepath.Separator)); ok {
		return filepath.Join("~", rest)
	}
	return path
}

// switchedOff tells the user of a setting of theirs that keeps a part from working. It is theirs to change.
func (p *Plan) switchedOff(off bool, part Part, path, setting string) {
	if off {
		p.Manual = append(p.Manual, fmt.Sprintf("Take %s out of %s: it switches off Easel's %s.", setting, p.machine.Short(path), part))
	}
}

// fail keeps the first reason for which the plan cannot be carried out.
func (p *Plan) fail(path string, err error) {
	if p.err == nil {
		p.err = fmt.Errorf("%s: %w", p.machine.Short(path), err)
	}
}
