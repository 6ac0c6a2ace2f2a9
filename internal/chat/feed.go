package chat

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/session"
)

type object = map[string]any

// A feed gives extensions their events and hooks in order, and apart from the reading of the agent's
// output, so that a slow hook does not hold up the page.
type feed struct {
	ready chan struct{}

	mu   sync.Mutex
	jobs []func()
}

// add never waits.
func (f *feed) add(job func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.jobs = append(f.jobs, job)
	select {
	case f.ready <- struct{}{}:
	default:
	}
}

func (f *feed) run(ctx context.Context) {
	for {
		select {
		case <-f.ready:
		case <-ctx.Done():
			return
		}
		f.mu.Lock()
		jobs := f.jobs
		f.jobs = nil
		f.mu.Unlock()
		for _, job := range jobs {
			job()
		}
	}
}

// flush waits until the jobs so far are done, or ctx ends.
func (f *feed) flush(ctx context.Context) {
	done := make(chan struct{})
	f.add(func() { close(done) })
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// emit sends extensions an event, after those before it.
func (c *Chat) emit(eventType string, data object) {
	ephemeral := []string{"assistant.message_start", "assistant.message_delta", "assistant.reasoning_delta", "assistant.usage", "session.usage_info"}
	if m := c.host.Extensions; m.Listening() {
		c.feed.add(func() {
			m.Emit(extension.Event{Type: eventType, Data: data, Ephemeral: slices.Contains(ephemeral, eventType)})
		})
	}
}

// History implements [exthost.Chat].
func (c *Chat) History() (events []extension.Event) {
	for _, m := range c.session.Timeline() {
		id := strconv.FormatInt(m.Seq, 10)
		add := func(eventType string, data any) {
			events = append(events, extension.Event{Type: eventType, Data: data, ID: id + "-" + eventType, Timestamp: time.UnixMilli(m.At).UTC()})
		}
		switch m.Kind {
		case kindConversation:
			events = nil
		case session.KindMessage:
			if m.State == session.Delivered && m.Audience == session.Agent && !m.Local {
				event := exthost.UserMessage(m, m.Text)
				add(event.Type, event.Data)
			}
		case kindReply:
			add("assistant.message", object{"messageId": id, "content": m.Entry.Text})
		case kindThought:
			add("assistant.reasoning", object{"reasoningId": id, "content": m.Entry.Text})
		case kindTool:
			var tool toolView
			_ = json.Unmarshal(m.Data, &tool) // it was made from one
			start := object{"toolCallId": id, "toolName": tool.hookName()}
			if json.Valid([]byte(tool.Input)) {
				start["arguments"] = json.RawMessage(tool.Input)
			}
			add("tool.execution_start", start)
			if !m.Live {
				add("tool.execution_complete", object{"toolCallId": id, "success": tool.Status == acp.Completed, "result": object{"content": textOf(tool.Content)}})
			}
		}
	}
	return events
}
