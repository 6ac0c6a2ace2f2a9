package chat

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
)

// hookName returns the name by which extensions know a tool. They are written for Copilot's tools, so a
// guard on "bash" should hold whatever an agent calls its shell.
func hookName(v page.ToolCall) string {
	copilots := map[string]string{"execute": "bash", "edit": "edit", "read": "view", "search": "grep", "fetch": "web_fetch"}
	return cmp.Or(v.Easel, copilots[v.Kind], v.Title)
}

// forHooks returns a call of one of the agent's own tools as extensions see it.
func (t *tool) forHooks() extension.ToolCall {
	args := map[string]json.RawMessage{}
	if json.Unmarshal(t.Input, &args) != nil || args == nil {
		args = map[string]json.RawMessage{}
	}
	kind := t.Kind
	if args["server"] != nil && args["tool"] != nil {
		kind = "other" // Codex reports an MCP call as a command
	}
	// Where the agent's arguments lack what Copilot's would have, what it shows stands in.
	if kind == "execute" && args["command"] == nil {
		args["command"] = jsonx.Marshal(t.Title)
	}
	if path := t.path(); path != "" && args["path"] == nil && kind != "execute" {
		args["path"] = jsonx.Marshal(path)
	}
	name := hookName(page.ToolCall{Kind: kind, Title: cmp.Or(t.Name, t.Title)})
	return extension.ToolCall{ID: t.ID, Name: name, Arguments: jsonx.Marshal(args)}
}

// path returns the first file that the call works on, or "".
func (t *tool) path() string {
	if len(t.Locations) > 0 {
		return t.Locations[0].Path
	}
	for _, part := range t.Content {
		if part.Path != "" {
			return part.Path
		}
	}
	return ""
}

// beforeTool puts the onPreToolUse hooks for one of the agent's own tools in the queue, once. The caller holds c.mu.
func (c *Chat) beforeTool(t *tool) {
	if t.begun || c.replaying || c.served(t) != "" || !c.host.Watched() {
		return
	}
	t.begun = true
	m, call := c.host.Extensions, t.forHooks()
	c.jobs.add(func() {
		t.check = m.PreToolUse(c.ctx, call)
		m.Emit(extension.Event{
			Type: "tool.execution_start", Data: object{"toolCallId": call.ID, "toolName": call.Name, "arguments": call.Arguments},
		})
		for _, id := range t.check.ModifiedBy {
			m.Note(id, fmt.Sprintf("modifiedArgs was ignored for %q: ACP cannot change the arguments of the agent's own tools", call.Name))
		}
		c.turn.QueueContext(t.check.Context)
	})
}

// afterTool does the same for the hooks that follow a call.
func (c *Chat) afterTool(t *tool) {
	if c.beforeTool(t); !t.begun {
		return
	}
	m, call, ranUnasked := c.host.Extensions, t.forHooks(), !t.asked && t.Status == acp.Completed
	result := extension.ToolResult{Text: cmp.Or(t.Output, textOf(t.Content)), Type: "success"}
	if t.Status != acp.Completed {
		result.Text, result.Type = cmp.Or(result.Text, "The call did not complete."), "failure"
	}
	c.jobs.add(func() {
		if d := t.check.Decision; ranUnasked && (d == extension.Deny || d == extension.Ask) {
			m.Note(t.check.DecidedBy, fmt.Sprintf("permissionDecision %q had no effect on %q: the agent ran it without asking "+
				"for permission", d, call.Name))
			if d == extension.Deny {
				c.notify(session.Warning, t.check.DecidedBy,
					"It would have refused "+clip(call.Name, 200)+", but the agent ran that without asking for permission.")
			}
		}
		review := m.PostToolUse(c.ctx, call, result)
		for _, id := range review.ModifiedBy {
			m.Note(id, fmt.Sprintf("modifiedResult was ignored for %q: ACP cannot change the results of the agent's own tools", call.Name))
		}
		c.host.ToolEnded(call, result)
		c.turn.QueueContext(review.Context)
	})
}
