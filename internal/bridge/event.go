package bridge

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
)

func (s *Server) handle(ctx context.Context, e Event) (a Answer, err error) {
	d, err := s.cfg.Turn("")
	if err != nil {
		return Answer{}, err
	}
	switch e.Type {
	case Start:
		d.Host.Ready(ctx)
		a.Context = d.Instructions(ctx, turn.ShortBudget)
	case Prompt:
		a = s.prompt(ctx, d, e)
	case TurnStart:
		s.working(d)
	case ToolStart, ToolEnd:
		if e.Type == ToolStart && !e.Subagent {
			s.working(d)
		}
		// Easel's own tools run their hooks themselves.
		if !strings.HasPrefix(e.Tool, s.cfg.Agent.ToolPrefix) {
			a = tool(ctx, d.Host, e)
		}
	case TurnEnd:
		a = s.turnEnd(ctx, d, e)
	case Leave:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stall("")
	case Next:
		if !s.cfg.Agent.Bridge.Stays(s.cfg.Owner.Args) {
			return Answer{}, nil
		}
		a = s.next(ctx)
	case Report:
		s.report(e)
	case Plan:
		a.Verdict = s.reviewPlan(ctx, e)
	case PlanEnd:
		s.mu.Lock()
		s.endPlan()
		s.mu.Unlock()
	}
	a.Present, a.Watched = true, d.Host.Watched()
	return a, nil
}

func (s *Server) reviewPlan(ctx context.Context, e Event) *verdict.Verdict {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.endPlan = cancel
	s.mu.Unlock()
	return s.cfg.Verdicts().ForHook(ctx, verdict.Plan{Conversation: e.Conversation, Text: e.Text})
}

func (s *Server) working(d *turn.Dispatcher) {
	d.Working()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setBusy(true)
}

func (s *Server) prompt(ctx context.Context, d *turn.Dispatcher, e Event) (a Answer) {
	s.mu.Lock()
	offered := s.offers.arrived(e.Text)
	s.mark, s.stalled = d.Session.Revisions(), false
	if offered == nil && s.cfg.Agent.Bridge.Route == agents.ByHolding {
		s.said = ""
		s.offers.expire() // a held turn's answer is the very next prompt, unless it was lost
	}
	s.nextEpoch() // which also ends the hold of a turn that the user has interrupted
	s.setBusy(true)
	s.mu.Unlock()

	var blocks []string
	if offered != nil {
		blocks = offered.Context // a message from the page has been through the hooks already
	} else {
		d.Session.UserSpoke()
		d.Host.Ready(ctx)
		typed := d.Typed(e.Text)
		typed.Bare = s.cfg.Agent.Bridge.Observes
		typed.Prepare(ctx)
		typed.Done(turn.Delivered)
		if blocks = typed.Context; typed.Text != e.Text {
			a.Text = typed.Text
		}
		if n := d.Session.Backlog(session.Agent).Waiting; n > 0 {
			blocks = append(blocks, fmt.Sprintf("Unread messages from the user on the Easel page: %d. Read them with wait_for_user.", n))
		}
	}
	if s.cfg.Agent.Bridge.Observes {
		return Answer{}
	}
	a.Context = strings.Join(blocks, "\n\n")
	return a
}

// tool runs the extensions' hooks around one of the agent's own tools.
func tool(ctx context.Context, h *exthost.Host, e Event) (a Answer) {
	call := extension.ToolCall{ID: e.ID, Name: e.Tool, Arguments: e.Arguments}
	if e.Type == ToolStart {
		check, err := h.BeforeTool(ctx, &call)
		if err != nil {
			// The agent reports no end for a call that did not run.
			a.Deny = err.Error()
			check.Context = append(check.Context, h.AfterTool(ctx, call, extension.ToolResult{Text: a.Deny, Type: "denied"}).Context...)
		} else if !bytes.Equal(call.Arguments, e.Arguments) {
			a.Arguments = call.Arguments
		}
		a.Context = strings.Join(turn.Label(check.Context), "\n\n")
		return a
	}
	result := extension.ToolResult{Text: e.Text, Type: "success"}
	if e.Failed {
		result.Type = "failure"
	}
	review := h.AfterTool(ctx, call, result)
	if len(review.ModifiedBy) > 0 {
		a.Text = cmp.Or(review.Result.Text, "(no output)")
	}
	a.Context = strings.Join(turn.Label(review.Context), "\n\n")
	return a
}

func (s *Server) turnEnd(ctx context.Context, d *turn.Dispatcher, e Event) Answer {
	s.mu.Lock()
	current := e.Conversation == s.conversation
	if s.cfg.Agent.Bridge.Route == agents.ByHolding {
		// A turn that went on reports all its replies again.
		s.said, e.Text = e.Text, strings.TrimSpace(strings.TrimPrefix(e.Text, s.said))
	}
	s.mu.Unlock()
	if !current {
		return Answer{}
	}
	if e.Text != "" {
		d.Host.Extensions.Emit(extension.Event{
			Type: "assistant.message", Data: jsonx.Object{}.With("messageId", uuid.NewString()).With("content", e.Text),
		})
	}
	d.EndTurn(ctx, !e.Failed)
	s.mu.Lock()
	s.paused = e.Failed && s.cfg.Agent.Bridge.Pauses
	s.setBusy(false)
	s.mu.Unlock()
	if s.cfg.Agent.Bridge.Route == agents.ByHolding && !e.Failed {
		return s.hold(ctx, d)
	}
	return Answer{}
}
