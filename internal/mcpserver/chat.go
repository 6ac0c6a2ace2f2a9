package mcpserver

import (
	"context"
	"strings"
	"sync"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/session"
)

// admit runs the hooks that precede a call. In a chat it also gets the user's permission, here and not
// through the agent: this is where the tool and its arguments are certain, and some agents never ask.
func (c *call) admit(ctx context.Context, t tool, hooked *extension.ToolCall) ([]extension.HookText, error) {
	chat := c.host.Chat()
	if chat == nil || c.audience != session.Agent {
		return c.host.BeforeTool(ctx, hooked)
	}
	chat.Calling(ctx, t.name)
	check, err := c.host.CheckTool(ctx, hooked)
	if err != nil || check.Decision != extension.Ask && onlyDisplays(ctx, t, *hooked) {
		return check.Context, err
	}
	asking, cancel := context.WithCancel(ctx)
	var progress sync.WaitGroup
	defer progress.Wait()
	defer cancel()
	if token := c.req.Params.GetProgressToken(); token != nil {
		progress.Go(func() { c.reportProgress(asking, token, 0) })
	}
	return check.Context, chat.Authorize(ctx, *hooked, check)
}

// onlyDisplays reports whether a call needs no permission.
func onlyDisplays(ctx context.Context, t tool, hooked extension.ToolCall) (reads bool) {
	if t.name != "extensions_manage" {
		return t.display
	}
	// The arguments are read just as the tool will read them. If they cannot be, the user is asked.
	_, _ = withArgs(func(_ context.Context, _ *call, args struct{ Operation string }) (result, error) {
		operation := strings.ToLower(args.Operation)
		reads = operation == "list" || operation == "inspect" || operation == "guide"
		return result{}, nil
	})(ctx, &call{args: hooked.Arguments})
	return reads
}
