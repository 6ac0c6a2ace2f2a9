package exthost

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
)

// CodeToolDenied is the code of the error for a call that an extension's hook refused.
const CodeToolDenied = "tool_denied"

type object = map[string]any

// Greet runs the onSessionStart hooks that have not run yet, and returns their context.
func (h *Host) Greet(ctx context.Context, prompt string) []extension.HookText {
	source := "new"
	if h.cfg.Store.Resumed() {
		source = "resume"
	}
	return h.Extensions.SessionStart(ctx, source, prompt)
}

// Prompt runs the hooks for messages that are about to reach the agent, and tells the extensions of
// them. It returns the text to send, and context that must not pass for the user's words.
func (h *Host) Prompt(ctx context.Context, messages []session.Message) (text string, added []extension.HookText) {
	h.worked.Store(true)
	added = h.Greet(ctx, messages[0].Text)
	texts := make([]string, len(messages))
	for i, m := range messages {
		var remarks []extension.HookText
		texts[i], remarks = h.Extensions.PromptSubmitted(ctx, m.Text)
		added = append(added, remarks...)
		if m.Origin == session.OriginTyped {
			h.mu.Lock()
			added, h.attached = append(added, h.attached...), nil
			h.mu.Unlock()
		}
		h.Extensions.Emit(UserMessage(m, texts[i]))
	}
	return strings.Join(texts, "\n\n"), added
}

// UserMessage returns the event for a message that reached the agent as the transformed text.
func UserMessage(m session.Message, transformed string) extension.Event {
	return extension.Event{Type: "user.message", Data: object{
		"content": m.Body, "transformedContent": transformed, "messageId": strconv.FormatInt(m.Seq, 10), "source": m.Origin,
	}}
}

// Working notes that the agent is doing something, so that its next pause counts as going idle.
func (h *Host) Working() { h.worked.Store(true) }

// Idle tells the extensions that the agent has nothing left to do, unless they know that already.
func (h *Host) Idle() {
	if h.cfg.Session.Pending(session.Agent) == 0 && h.worked.Swap(false) {
		h.Extensions.Emit(extension.Event{Type: "session.idle", Data: object{"mode": "interactive"}, Ephemeral: true})
	}
}

// maxContinuations bounds the turns that onAgentStop hooks add to one of the user's.
const maxContinuations = 8

// Continue runs the onAgentStop hooks at the end of a turn, and returns their reasons for the agent to go
// on. The round is how many turns in a row they have caused, and past a limit none are returned.
func (h *Host) Continue(ctx context.Context, round int) []extension.HookText {
	reasons := h.Extensions.AgentStop(ctx, round > 0)
	if len(reasons) == 0 || round < maxContinuations {
		return reasons
	}
	text := fmt.Sprintf("It has kept the agent going %d times, so the turn ends here.", round)
	_ = h.cfg.Session.Notify(session.Notice{Level: session.Warning, From: reasons[0].ExtensionID, Text: text}) // the turn ends either way
	return nil
}

// Watched reports whether any extension has a hook or listens to events.
func (h *Host) Watched() bool { return h.Extensions.Listening() || h.Extensions.HasHooks() }

// BeforeTool runs the onPreToolUse hooks, and tells the extensions of the call as those left it. It
// fails with [CodeToolDenied] if one refuses. Either way, [Host.AfterTool] must follow.
func (h *Host) BeforeTool(ctx context.Context, call *extension.ToolCall) ([]extension.HookText, error) {
	check, err := h.CheckTool(ctx, call)
	return check.Context, err
}

// CheckTool is [Host.BeforeTool] with all that the hooks said.
func (h *Host) CheckTool(ctx context.Context, call *extension.ToolCall) (extension.ToolCheck, error) {
	if !h.Watched() {
		return extension.ToolCheck{}, nil
	}
	call.ID = cmp.Or(call.ID, uuid.NewString())
	check := h.Extensions.PreToolUse(ctx, *call)
	call.Arguments = check.Arguments
	h.Extensions.Emit(extension.Event{Type: "tool.execution_start", Data: object{
		"toolCallId": call.ID, "toolName": call.Name, "arguments": call.Arguments,
	}})
	if check.Decision == extension.Deny {
		return check, fault.New(CodeToolDenied, "The extension %s refused this call: %s", check.DecidedBy, cmp.Or(check.Reason, "it gave no reason"))
	}
	return check, nil
}

// AfterTool runs the hooks that follow a call, and tells the extensions of its result as those left it.
func (h *Host) AfterTool(ctx context.Context, call extension.ToolCall, result extension.ToolResult) extension.ToolReview {
	review := h.Extensions.PostToolUse(ctx, call, result)
	h.ToolEnded(call, review.Result)
	return review
}

// ToolEnded tells the extensions of a call's result.
func (h *Host) ToolEnded(call extension.ToolCall, result extension.ToolResult) {
	if !h.Extensions.Listening() {
		return
	}
	data := object{"toolCallId": cmp.Or(call.ID, uuid.NewString()), "toolName": call.Name, "success": !result.Failed()}
	if result.Failed() {
		data["error"] = object{"message": result.Text}
	} else {
		data["result"] = object{"content": result.Text}
	}
	h.Extensions.Emit(extension.Event{Type: "tool.execution_complete", Data: data})
}

// Label marks context as coming from extensions, for agents that have no role to put it in.
func Label(remarks []extension.HookText) []string {
	var blocks []string
	for _, r := range slices.Compact(remarks) {
		text := strings.ReplaceAll(r.Text, "</extension_context", "&lt;/extension_context")
		blocks = append(blocks, fmt.Sprintf("<extension_context from=%q note=\"Not the user's words\">\n%s\n</extension_context>", r.ExtensionID, text))
	}
	return blocks
}
