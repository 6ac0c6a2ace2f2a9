package setup

import (
	"bytes"
	"os"
	"time"

	"github.com/easel/easel/internal/planhook"
)

// reviewsPlans reports whether the plan hook is to be there afterwards. Unless the user has said, it stays as it is in a file.
func (p *Plan) reviewsPlans(path string) bool {
	data, _ := os.ReadFile(path) // the edit says what is wrong with it
	p.ReviewsPlans = bytes.Contains(data, []byte(planhook.Command+" "+p.agent.ID)) || bytes.Contains(data, []byte(`"`+planhook.Command+`"`))
	if p.machine.ReviewPlans != nil {
		p.ReviewsPlans = *p.machine.ReviewPlans
	}
	return p.ReviewsPlans && !p.remove
}

// planHooks installs the hook that waits for a verdict, and the one that brings an approval's comments.
func (p *Plan) planHooks(path string, members func(timeout time.Duration, waits bool) object) {
	plans := p.agent.Plans
	p.commandHooks(PlanHook, path, planhook.Command, p.reviewsPlans(path), []commandHook{
		{plans.Event, plans.Tool, members(planhook.Timeout, true)},
		{plans.After, plans.Tool, members(time.Minute, false)},
	})
}

// planCommand writes the file that tells a bridge's plugin how to run the plan hook.
func (p *Plan) planCommand(path string) {
	wanted := p.reviewsPlans(path)
	p.edit(PlanHook, path, func(text) ([]byte, error) {
		if !wanted {
			return nil, nil
		}
		return indented(object{"command": p.hookCommand(planhook.Command)}), nil
	})
}

// inSeconds returns the members of a plan hook for Claude Code and Codex.
func inSeconds(timeout time.Duration, _ bool) object { return object{"timeout": timeout.Seconds()} }
