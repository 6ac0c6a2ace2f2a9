package bridge

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
)

func (s *Server) handle(ctx context.Context, desk Desk, e Event) (a Answer) {
	h := desk.Host()
	switch e.Type {
	case Start:
		h.Ready(ctx)
		a.Context = s.cfg.Briefer.Instructions(ctx, h)
	case Prompt:
		a = s.prompt(ctx, desk, e)
	case TurnStart:
		s.working(h)
	case ToolStart, ToolEnd:
		if e.Type == ToolStart && !e.Subagent {
			s.working(h)
		}
		// The MCP server runs the hooks for its own tools.
		if !strings.HasPrefix(e.Tool, s.cfg.Agent.ToolPrefix) {
			a = tool(ctx, h, e)
		}
	case TurnEnd:
		a = s.turnEnd(ctx, desk, e)
	case Leave:
		s.stall("")
	case Next:
		if !s.cfg.Agent.Stays(s.cfg.Owner.Args) {
			return Answer{}
		}
		a = s.next(ctx)
	case Settle:
		s.settle(e)
	}
	a.Present, a.Watched = true, h.Watched()
	return a
}

func (s *Server) working(h *exthost.Host) {
	h.Working()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setBusy(true)
}

func (s *Server) prompt(ctx context.Context, desk Desk, e Event) (a Answer) {
	h, inbox := desk.Host(), desk.Session()
	s.mu.Lock()
	remarks, ours := s.offers.arrived(e.Text)
	s.mark, s.stalled = inbox.Revisions(), false
	if !ours {
		s.said = ""
	}
	s.nextEpoch() // which also ends the hold of a turn that the user has interrupted
	s.setBusy(true)
	s.mu.Unlock()

	// A message from the page has been through the hooks already.
	if !ours {
		h.Ready(ctx)
		typed := session.Message{Entry: session.Entry{Seq: inbox.Place(0), Origin: session.OriginTyped}, Body: e.Text, Text: e.Text}
		if a.Text, remarks = h.Prompt(ctx, []session.Message{typed}); a.Text == e.Text {
			a.Text = ""
		}
	}
	if s.cfg.Agent.observes {
		return Answer{}
	}
	blocks := slices.Concat(exthost.Label(remarks), s.cfg.Briefer.Briefing().News(ctx, h))
	if n := inbox.Pending(session.Agent); n > 0 && !ours {
		blocks = append(blocks, fmt.Sprintf("Unread messages from the user on the Easel page: %d. Read them with wait_for_user.", n))
	}
	a.Context = strings.Join(blocks, "\n\n")
	return a
}

// tool runs the extensions' hooks around one of the agent's own tools.
func tool(ctx context.Context, h *exthost.Host, e Event) (a Answer) {
	call := extension.ToolCall{ID: e.ID, Name: e.Tool, Arguments: e.Arguments}
	if e.Type == ToolStart {
		remarks, err := h.BeforeTool(ctx, &call)
		if err != nil {
			// The agent reports no end for a call that did not run.
			a.Deny = err.Error()
			remarks = append(remarks, h.AfterTool(ctx, call, extension.ToolResult{Text: a.Deny, Type: "denied"}).Context...)
		} else if !bytes.Equal(call.Arguments, e.Arguments) {
			a.Arguments = call.Arguments
		}
		a.Context = strings.Join(exthost.Label(remarks), "\n\n")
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
	a.Context = strings.Join(exthost.Label(review.Context), "\n\n")
	return a
}

func (s *Server) turnEnd(ctx context.Context, desk Desk, e Event) Answer {
	s.mu.Lock()
	current, round := e.Conversation == s.conversation, s.round
	if s.cfg.Agent.Holds() {
		// A turn that went on reports all its replies again.
		s.said, e.Text = e.Text, strings.TrimSpace(strings.TrimPrefix(e.Text, s.said))
	}
	s.mu.Unlock()
	if !current {
		return Answer{}
	}
	h := desk.Host()
	if e.Text != "" {
		h.Extensions.Emit(extension.Event{Type: "assistant.message", Data: jsonx.Object{}.With("messageId", uuid.NewString()).With("content", e.Text)})
	}
	var reasons []extension.HookText
	if !e.Failed {
		reasons = h.Continue(ctx, round)
	}
	for _, r := range reasons {
		if err := resume(desk, r); err != nil {
			h.Extensions.Note(r.ExtensionID, "the agent was not asked to go on: "+err.Error())
		}
	}
	h.Idle()

	s.mu.Lock()
	s.round, s.paused = 0, e.Failed && s.cfg.Agent.pauses
	if len(reasons) > 0 {
		s.round = round + 1
	}
	s.setBusy(false)
	s.mu.Unlock()
	if s.cfg.Agent.Holds() && !e.Failed {
		return s.hold(ctx, desk)
	}
	return Answer{}
}

// resume queues the reason for which an extension wants the agent to go on, as a message of its own.
func resume(desk Desk, r extension.HookText) error {
	if _, err := desk.Link(); err != nil {
		return err
	}
	_, err := desk.Session().Send(session.Sent{
		From: r.ExtensionID[strings.LastIndex(r.ExtensionID, ":")+1:], Summary: r.Text, Body: r.Text,
		Envelope: jsonx.Marshal(jsonx.Object{}.With("source", "extension").With("extensionId", r.ExtensionID)),
	})
	return err
}
