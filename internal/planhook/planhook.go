// Package planhook is the command that an agent runs as it leaves plan mode. It finds the plan in what the agent
// sends, has it reviewed, and words the verdict as that agent needs it.
//
// It approves only on the user's verdict, and only the text that they were shown. Whatever else happens, its answer
// leaves the plan to the agent's own dialog, and that plan is not opened again.
package planhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/verdict"
)

// Command is the name under which agents run it.
const Command = "plan-hook"

// Timeout is how long an agent must let it run. It gives up by itself before then.
const Timeout = verdict.HookTime + time.Minute

const maxInputBytes = 32 << 20

// A Hook answers one event of an agent's.
type Hook struct {
	Agent agents.Agent
	// Home is Easel's state folder.
	Home   string
	Getenv func(name string) string
	// Review returns the user's verdict, or nil if they gave none. It also reports whether the agent's tools can reach
	// the session that it used.
	Review func(context.Context, verdict.Plan) (v *verdict.Verdict, reachable bool)
}

// A plan is as the agent presents it.
type plan struct {
	text string
	// path is that of its file, if it has one.
	path string
}

// A dialect is how one agent's hook is spoken.
type dialect struct {
	// find returns the plan in an event, which has no text if there is none.
	find func(Hook, gjson.Result) (plan, error)
	// approve and refuse word the answers. The notes are the user's comments, if there are any.
	approve func(in gjson.Result, p plan, notes string) jsonx.Object
	refuse  func(reason string) jsonx.Object
	// pass leaves the plan to the agent's dialog.
	pass jsonx.Object
}

// Run reads an event and writes the answer. It writes one even if it fails.
func (h Hook) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	answer := dialects()[h.Agent.ID].pass
	input, err := io.ReadAll(io.LimitReader(in, maxInputBytes))
	if err == nil && !gjson.ValidBytes(input) {
		err = errors.New("the hook's input is not JSON")
	}
	if err == nil {
		answer, err = h.answer(ctx, gjson.ParseBytes(input))
	}
	if err != nil {
		answer = answer.With("systemMessage", "Easel left this plan to you here: "+err.Error())
	}
	_, unwritten := out.Write(append(jsonx.Marshal(append(jsonx.Object{}, answer...)), '\n'))
	return errors.Join(err, unwritten)
}

func (h Hook) answer(ctx context.Context, in gjson.Result) (jsonx.Object, error) {
	hooks, event, conversation := h.Agent.Plans, in.Get("hook_event_name").Str, in.Get("session_id").Str
	d, spoken := dialects()[h.Agent.ID]
	if !spoken || in.Get("tool_name").Str != hooks.Tool || event == "" {
		return nil, nil
	}
	memory := memoryOf(h.Home, h.Agent, conversation)
	switch event {
	case hooks.After:
		notes, err := memory.takeNotes()
		if notes == "" {
			return nil, err
		}
		return specific(event, jsonx.Object{}.With("additionalContext", notes)), err
	case hooks.Event:
		return h.review(ctx, d, in, memory)
	}
	return nil, nil
}

func (h Hook) review(ctx context.Context, d dialect, in gjson.Result, memory memory) (jsonx.Object, error) {
	p, err := d.find(h, in)
	if err != nil || strings.TrimSpace(p.text) == "" {
		return d.pass, err
	}
	// This is noted first, so that it also holds if the hook is killed.
	if first, err := memory.open(p.text); err != nil || !first {
		return d.pass, err
	}
	v, reachable := h.Review(ctx, verdict.Plan{Conversation: in.Get("session_id").Str, Text: p.text})
	if v == nil {
		return d.pass, nil
	}
	if !v.Approves() {
		return d.refuse(feedback(*v, p, reachable)), memory.forget()
	}
	var notes string
	if v.Commented {
		notes = feedback(*v, p, reachable)
	}
	if notes != "" && h.Agent.Plans.After != "" {
		if err := memory.leaveNotes(notes); err != nil {
			return d.pass, err
		}
	}
	if now, err := d.find(h, in); err != nil || now != p {
		return d.pass, errors.New("it has changed since you approved it on the page")
	}
	return d.approve(in, p, notes), nil
}

// feedback says what a verdict asks of the agent, and then gives it whole.
func feedback(v verdict.Verdict, p plan, reachable bool) string {
	lead := "The user reviewed your plan in Easel, and " + map[review.Verdict]string{
		review.Approve:  "approved it with comments. Take them into account as you carry it out.",
		review.Changes:  "asks for changes. Revise it, and present it for approval again.",
		review.Comments: "has comments but no verdict yet. Answer them, and present it for approval again.",
	}[v.Kind]
	if p.path != "" {
		lead += fmt.Sprintf(" The lines are those of %s.", p.path)
	}
	if !reachable {
		lead += " Answer in the conversation, since update_ui cannot reach this review."
	}
	return lead + "\n" + v.Message
}

func (h Hook) read(path string) (plan, error) {
	text, err := verdict.ReadPlan(path, h.Home)
	return plan{text, path}, err
}
