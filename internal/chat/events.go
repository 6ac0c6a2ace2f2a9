package chat

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

type object = map[string]any

// emit sends extensions an event, after those before it.
func (c *Chat) emit(eventType string, data object) {
	ephemeral := []string{
		"assistant.message_start", "assistant.message_delta", "assistant.reasoning_delta", "assistant.usage", "session.usage_info",
	}
	if m := c.host.Extensions; m.Listening() {
		c.jobs.add(func() {
			m.Emit(extension.Event{Type: eventType, Data: data, Ephemeral: slices.Contains(ephemeral, eventType)})
		})
	}
}

// History implements [turn.Driver].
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
			events = turn.AppendMessage(events, m)
		case kindReply:
			add("assistant.message", object{"messageId": id, "content": m.Entry.Text})
		case kindThought:
			add("assistant.reasoning", object{"reasoningId": id, "content": m.Entry.Text})
		case kindTool:
			var tool page.ToolCall
			_ = json.Unmarshal(m.Data, &tool) // it was made from one
			start := object{"toolCallId": id, "toolName": hookName(tool)}
			if json.Valid([]byte(tool.Input)) {
				start["arguments"] = json.RawMessage(tool.Input)
			}
			add("tool.execution_start", start)
			if !m.Live {
				add("tool.execution_complete", object{
					"toolCallId": id, "success": tool.Status == acp.Completed, "result": object{"content": textOf(tool.Content)},
				})
			}
		}
	}
	return events
}
