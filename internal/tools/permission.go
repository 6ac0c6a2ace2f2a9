package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/session"
)

// A Gate is a front that runs the agent, and asks the user before a tool writes, publishes or starts code.
type Gate interface {
	// Connected notes that the agent has reached the tools, whether or not it calls one.
	Connected()
	// Calling notes that the agent has called a tool, before anything else happens for that call.
	Calling(ctx context.Context, tool string)
	// Authorize fails unless the user, or an extension in the user's name, agrees to a call.
	Authorize(context.Context, extension.ToolCall, extension.ToolCheck) error
}

// admit runs the hooks that precede a call. In a chat it also gets the user's permission, here and not
// through the agent: this is where the tool and its arguments are certain, and some agents never ask.
func (c *call) admit(ctx context.Context, t Definition, hooked *extension.ToolCall) ([]extension.HookText, error) {
	gated := c.Gate != nil && c.Audience == session.Agent
	if gated {
		c.Gate.Calling(ctx, t.Name)
	}
	check, err := c.Host.BeforeTool(ctx, hooked)
	if err != nil || !gated || check.Decision != extension.Ask && onlyDisplays(t, *hooked) {
		return check.Context, err
	}
	// An agent that gives up may not say so, and a late Allow would then run what the model was told had failed.
	if limit := c.Agent.CallLimit; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, c.began.Add(limit-limit/10))
		defer cancel()
	}
	defer c.reportProgress(ctx, 0)()
	return check.Context, c.Gate.Authorize(ctx, *hooked, check)
}

// onlyDisplays reports whether a call needs no permission.
func onlyDisplays(t Definition, hooked extension.ToolCall) bool {
	if t.Name != "extensions_manage" {
		return t.Display
	}
	// The arguments are read just as the tool will read them. If they cannot be, the user is asked.
	args, err := decodeArgs[struct{ Operation string }](hooked.Arguments)
	return err == nil && slices.Contains([]string{"list", "inspect", "guide"}, strings.ToLower(args.Operation))
}
