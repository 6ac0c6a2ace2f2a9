package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
)

// A Hook is one of an agent's command hooks that its bridge needs.
type Hook struct {
	// Name is the agent's for it.
	Name    string
	Timeout time.Duration
	// Holds is set for the one that waits for the user.
	Holds bool

	event  string
	failed bool
}

// Hooks returns an agent's hooks. One whose bridge is a plugin has none.
func Hooks(a agents.Agent) []Hook {
	const usual, closing = time.Minute, 3 * time.Second // Codex allows no more as a turn is cut short
	switch a.Bridge.Route {
	case agents.ByQueue:
		return []Hook{
			{Name: "UserPromptSubmit", Timeout: usual, event: Prompt},
			{Name: "PreToolUse", Timeout: usual, event: ToolStart},
			{Name: "PostToolUse", Timeout: usual, event: ToolEnd},
			{Name: "Stop", Timeout: usual, event: TurnEnd},
			{Name: "Interrupt", Timeout: closing, event: TurnEnd, failed: true},
			{Name: "SessionEnd", Timeout: closing, event: Leave},
		}
	case agents.ByHolding:
		return []Hook{
			{Name: "BeforeAgent", Timeout: usual, event: Prompt},
			{Name: "BeforeTool", Timeout: usual, event: ToolStart},
			{Name: "AfterTool", Timeout: usual, event: ToolEnd},
			{Name: "AfterAgent", Timeout: HoldTime + usual, Holds: true, event: TurnEnd},
		}
	}
	return nil
}

// Relay reads one event from an agent's side of the bridge, and writes the answer as that side expects it.
func (c Client) Relay(ctx context.Context, in io.Reader, out io.Writer) error {
	input, err := io.ReadAll(io.LimitReader(in, maxEventBytes))
	if err != nil {
		return err
	}
	var output any
	if c.Agent.Bridge.Route == agents.ByPlugin {
		var e Event
		if err := json.Unmarshal(input, &e); err != nil {
			return err
		}
		output = c.Send(ctx, e)
	} else {
		output = c.hook(ctx, gjson.ParseBytes(input))
	}
	_, err = out.Write(append(jsonx.Marshal(output), '\n'))
	return err
}

// hook translates for Codex's and Gemini CLI's hooks, which have nearly the same fields.
func (c Client) hook(ctx context.Context, in gjson.Result) jsonx.Object {
	name := in.Get("hook_event_name").Str
	e := Event{Conversation: in.Get("session_id").Str, Subagent: in.Get("agent_id").Str != ""}
	for _, h := range Hooks(c.Agent) {
		if h.Name == name {
			e.Type, e.Failed = h.event, h.failed
		}
	}
	switch e.Type {
	case "":
		return jsonx.Object{}
	case Prompt:
		e.Text = in.Get("prompt").Str
	case TurnEnd:
		e.Text = cmp.Or(in.Get("last_assistant_message").Str, in.Get("prompt_response").Str)
	case ToolStart, ToolEnd:
		e.ID, e.Tool = in.Get("tool_use_id").Str, in.Get("tool_name").Str
		if arguments := in.Get("tool_input"); arguments.IsObject() {
			e.Arguments = json.RawMessage(arguments.Raw)
		}
		response := in.Get("tool_response")
		e.Text, e.Failed = cmp.Or(response.Get("llmContent").String(), response.String()), response.Get("error").Type != gjson.Null
	}
	if e.Subagent && e.Tool == "" {
		return jsonx.Object{}
	}
	return c.hookOutput(name, e, c.Send(ctx, e))
}

func (c Client) hookOutput(name string, e Event, a Answer) jsonx.Object {
	out, specific := jsonx.Object{}, jsonx.Object{}
	switch {
	case a.Deny != "":
		return out.With("decision", "block").With("reason", strings.TrimSpace(a.Deny+"\n\n"+a.Context))
	case e.Type == TurnEnd && a.Text != "":
		return out.With("decision", "block").With("reason", a.Text)
	case e.Type == ToolEnd && a.Text != "":
		// Both agents give the model the reason in place of the result, and Gemini CLI then drops any context.
		if c.Agent.Bridge.Route == agents.ByHolding {
			a.Text, a.Context = strings.TrimSpace(a.Text+"\n\n"+a.Context), ""
		}
		out = out.With("decision", "block").With("reason", a.Text)
	case a.Arguments != nil && c.Agent.Bridge.Route == agents.ByHolding:
		specific = specific.With("tool_input", a.Arguments)
	}
	if specific = specific.Unless("additionalContext", a.Context); len(specific) > 0 {
		out = out.With("hookSpecificOutput", specific.With("hookEventName", name))
	}
	return out
}
