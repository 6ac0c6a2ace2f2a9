package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

// A Tool is a function that an extension offers to the agent.
type Tool struct {
	ExtensionID string `json:"extensionId"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Parameters is a JSON Schema whose type is "object". Arguments are not checked against it.
	Parameters json.RawMessage `json:"parameters" ts:"Schema"`
	// SkipPermission is set in [Manager.Tools] only if the user has agreed to it.
	SkipPermission bool `json:"skipPermission,omitempty"`
}

// A ToolCall is one use of a tool, an extension's or any other.
type ToolCall struct {
	ID        string // by default a new one
	Name      string
	Arguments json.RawMessage
}

// A ToolResult is what a tool gives the model.
type ToolResult struct {
	Text   string   `json:"textResultForLlm"`
	Type   string   `json:"resultType"` // "success", "failure", "rejected", "denied" or "timeout"
	Binary []Binary `json:"binaryResultsForLlm,omitempty"`
}

// Failed reports whether the result is anything but a success. An empty type is a success.
func (r ToolResult) Failed() bool { return r.Type != "" && r.Type != "success" }

// A Binary is an image or another file in a [ToolResult].
type Binary struct {
	Data     []byte `json:"data"`
	MIMEType string `json:"mimeType"`
}

// A Command is a slash command that an extension offers to the user.
type Command struct {
	ExtensionID string `json:"extensionId"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

var toolName = lazy.Regexp(`^[a-zA-Z0-9_-]{1,128}$`)

// checkTools also completes each tool's schema.
func checkTools(tools []Tool, reserved []string) error {
	for i, t := range tools {
		switch {
		case !toolName().MatchString(t.Name):
			return fmt.Errorf(`the tool name %q must be 1 to 128 letters, digits, "_" and "-"`, t.Name)
		case slices.Contains(reserved, t.Name):
			return fmt.Errorf("the tool name %q is one of Easel's own; rename the tool", t.Name)
		case slices.ContainsFunc(tools[:i], func(u Tool) bool { return u.Name == t.Name }):
			return fmt.Errorf("the tool %q is declared twice", t.Name)
		}
		schema := gjson.ParseBytes(t.Parameters)
		switch kind := schema.Get("type"); {
		case kind.Str == "object":
		case schema.Type == gjson.Null || schema.IsObject() && !kind.Exists():
			typed := jsonx.Object{}.With("type", "object")
			if schema.IsObject() {
				for name, value := range schema.ForEach {
					typed = typed.With(name.Str, json.RawMessage(value.Raw))
				}
			}
			tools[i].Parameters = jsonx.Marshal(typed)
		default:
			return fmt.Errorf(`the parameters of tool %q must be a JSON Schema with "type": "object"`, t.Name)
		}
	}
	return nil
}

func checkCommands(commands []Command) error {
	for _, c := range commands {
		if len(strings.Fields(c.Name)) != 1 {
			return fmt.Errorf("the command name %q must be one word", c.Name)
		}
	}
	return nil
}

// resolveTools fails each extension that has a tool of an earlier one, and starts it again once that
// is no longer so. The outcome thus does not depend on who joined first. The caller holds m.mu.
func (m *Manager) resolveTools() {
	owners := map[string]string{}
	for _, e := range m.extensions {
		o := cmp.Or(e.offer, e.outbid)
		if o == nil {
			continue
		}
		if i := slices.IndexFunc(o.Tools, func(t Tool) bool { return owners[t.Name] != "" }); i >= 0 {
			// The offer of a process that is being replaced may be about to change.
			if e.outbid == nil && e.run != nil && !e.run.joined {
				e.offer = nil
			} else if name := o.Tools[i].Name; e.outbid == nil {
				e.fail(fmt.Sprintf("the tool name %q belongs to %s; rename one of the two", name, owners[name]))
				e.outbid = o
			}
			continue
		}
		if e.outbid != nil {
			e.launch(0)
		}
		for _, t := range o.Tools {
			owners[t.Name] = e.id
		}
	}
}

// Tools returns the tools of all extensions, in id order. Their names are unique.
func (m *Manager) Tools() []Tool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.tools()
}

func (m *Manager) tools() []Tool {
	var tools []Tool
	for _, e := range m.extensions {
		if e.offer != nil {
			for _, t := range e.offer.Tools {
				t.ExtensionID, t.SkipPermission = e.id, t.SkipPermission && e.mayPermit()
				tools = append(tools, t)
			}
		}
	}
	return tools
}

// Commands returns the commands of all extensions. Of two with one name, it has the first in id order.
func (m *Manager) Commands() []Command {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.commands()
}

func (m *Manager) commands() []Command {
	var commands []Command
	for _, e := range m.extensions {
		if e.offer != nil {
			for _, c := range e.offer.Commands {
				if c.ExtensionID = e.id; !slices.ContainsFunc(commands, func(d Command) bool { return d.Name == c.Name }) {
					commands = append(commands, c)
				}
			}
		}
	}
	return commands
}

// CallTool runs an extension's tool. A handler that throws gives a failed result, and no error. The
// end of ctx aborts the handler's signal. Hooks, permission and tool events are left to the caller.
func (m *Manager) CallTool(ctx context.Context, call ToolCall) (ToolResult, error) {
	tools := m.Tools()
	i := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == call.Name })
	if i < 0 {
		var names []string
		for _, t := range tools {
			names = append(names, t.Name)
		}
		return ToolResult{}, fault.New(CodeToolNotFound, "No extension has a tool %q. Tools: %s.", call.Name, listed(names))
	}
	answer, r, err := m.ask(ctx, tools[i].ExtensionID, "tool "+call.Name, "external_tool.requested", "external_tool.completed", object{
		"sessionId": m.cfg.SessionID, "toolCallId": cmp.Or(call.ID, uuid.NewString()), "toolName": call.Name,
		"arguments": orEmpty(call.Arguments), "workingDirectory": m.cfg.Dir,
	})
	if err != nil {
		return ToolResult{}, err
	}
	if thrown := answer.Get("error"); thrown.Type != gjson.Null {
		return ToolResult{Text: r.hinted(thrown.String()), Type: "failure"}, nil
	}
	return toolResult(answer.Get("result")), nil
}

// toolResult reads a handler's value: a [ToolResult], text, or anything else as its JSON.
func toolResult(value gjson.Result) ToolResult {
	result := ToolResult{Type: "success"}
	if value.Get("textResultForLlm").Type != gjson.String || json.Unmarshal([]byte(value.Raw), &result) != nil {
		return ToolResult{Text: value.String(), Type: "success"}
	}
	return result
}

func orEmpty(arguments json.RawMessage) json.RawMessage {
	if len(arguments) == 0 {
		return json.RawMessage("{}")
	}
	return arguments
}

// RunCommand runs a slash command. The name has no slash, and args is the rest of the line.
func (m *Manager) RunCommand(ctx context.Context, name, args string) error {
	commands := m.Commands()
	i := slices.IndexFunc(commands, func(c Command) bool { return c.Name == name })
	if i < 0 {
		return fault.New(CodeCommandNotFound, "No extension has a command /%s.", name)
	}
	answer, r, err := m.ask(ctx, commands[i].ExtensionID, "command /"+name, "command.execute", "command.completed",
		object{"command": strings.TrimSpace("/" + name + " " + args), "commandName": name, "args": args})
	if thrown := answer.Get("error"); thrown.Type != gjson.Null {
		return fault.New(CodeCommandFailed, "/%s failed: %s", name, r.hinted(thrown.String()))
	}
	return err
}

var errOverdue = errors.New("deadline passed")

// ask sends an event that is really a request, and returns the parameters of the call that answers
// it, and the run that made it. The closing event follows however the wait ends, and is what cancels a handler.
func (m *Manager) ask(ctx context.Context, extensionID, what, opening, closing string, data object) (gjson.Result, *run, error) {
	m.mu.Lock()
	e, err := m.find(extensionID)
	m.mu.Unlock()
	if err != nil {
		return gjson.Result{}, nil, err
	}
	ctx, cancel := e.withDeadline(ctx, m.cfg.ToolTimeout)
	defer cancel()
	r, err := e.acquire(ctx, CodeUnavailable, false)
	if err == nil {
		err = r.answering(ctx, CodeUnavailable)
	}
	var answer json.RawMessage
	if err == nil {
		id := uuid.NewString()
		data["requestId"] = id
		answer, err = r.exchange(ctx, id, Event{Type: opening, Data: data, ID: id, Ephemeral: true})
		m.emit(Event{Type: closing, Data: object{"requestId": id}, Ephemeral: true},
			func(other *run) bool { return other == r || other.listens() })
	}
	if err != nil && errors.Is(context.Cause(ctx), errOverdue) {
		err = fault.New(CodeTimeout, "The extension %s did not answer within %s.", e.id, m.cfg.ToolTimeout)
		if r != nil {
			r.missedDeadline(what)
		}
	}
	return gjson.ParseBytes(answer), r, err
}

func (r *run) exchange(ctx context.Context, id string, event Event) (json.RawMessage, error) {
	answered := make(chan json.RawMessage, 1)
	r.m.mu.Lock()
	r.pending[id] = answered
	r.m.mu.Unlock()
	defer r.resolve(id, nil)

	if err := r.conn.Notify("session.event", r.m.encodeEvent(event)); err != nil {
		return nil, r.explain(ctx, CodeUnavailable, err)
	}
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-r.ctx.Done():
		if len(answered) > 0 {
			return <-answered, nil
		}
		return nil, r.explain(ctx, CodeUnavailable, rpc.ErrClosed)
	}
}

// resolve hands an answer to the exchange that waits for it, and reports whether one did.
func (r *run) resolve(id string, answer json.RawMessage) bool {
	r.m.mu.Lock()
	defer r.m.mu.Unlock()
	answered, waiting := r.pending[id]
	if waiting {
		delete(r.pending, id)
		answered <- answer
	}
	return waiting
}
