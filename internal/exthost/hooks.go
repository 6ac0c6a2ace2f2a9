package exthost

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
)

// CodeToolDenied is the code of the error for a call that an extension's hook refused.
const CodeToolDenied = "tool_denied"

type object = map[string]any

// Watched reports whether any extension has a hook or listens to events.
func (h *Host) Watched() bool { return h.Extensions.Listening() || h.Extensions.HasHooks() }

// BeforeTool runs the onPreToolUse hooks, and tells the extensions of the call as those left it. It
// fails with [CodeToolDenied] if one refuses. Either way, [Host.AfterTool] must follow.
func (h *Host) BeforeTool(ctx context.Context, call *extension.ToolCall) (extension.ToolCheck, error) {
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
		return check, fault.New(CodeToolDenied, "The extension %s refused this call: %s", check.DecidedBy,
			cmp.Or(check.Reason, "it gave no reason"))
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
