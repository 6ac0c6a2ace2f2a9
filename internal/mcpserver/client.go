package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client is what we know about the agent at the other end.
type client struct {
	name string
	// maxWait ends a wait before the agent would give up on the call or move it to the background.
	maxWait time.Duration
	// resultBudget is how many bytes of a result the agent passes to its model uncut, or 0 if that is not known.
	resultBudget int
	// conversationVariable is where the agent tells a stdio server which conversation it started in.
	conversationVariable string
}

// shellWait stands for no limit: a script waits for as long as its user takes.
const shellWait = 24 * time.Hour

func clientOf(info *mcp.Implementation) client {
	const usualWait = 50 * time.Second // several clients give up after a minute
	if info == nil {
		return client{maxWait: usualWait}
	}
	switch name := strings.ToLower(info.Name); {
	case strings.Contains(name, "claude-code"):
		return client{"Claude Code", 110 * time.Second, 30_000, "CLAUDE_CODE_SESSION_ID"}
	case strings.Contains(name, "codex"):
		return client{"Codex", 25 * time.Second, 10_000, ""}
	case strings.Contains(name, "gemini"):
		return client{"Gemini CLI", usualWait, 30_000, ""}
	case strings.Contains(name, "opencode"):
		return client{"OpenCode", usualWait, 30_000, ""}
	case strings.Contains(name, "copilot"):
		return client{"Copilot CLI", usualWait, 18_000, "COPILOT_AGENT_SESSION_ID"}
	default:
		return client{name: fmt.Sprintf("%.40s", cmp.Or(info.Title, info.Name)), maxWait: usualWait}
	}
}

// conversationOf returns the id of the conversation that a call says it is from, or "". A variable is
// read for the first call alone, since it is not kept up to date, and only for the agent that sets
// it, since one that another has started inherits it.
func (s *Server) conversationOf(ctx context.Context, c *call) string {
	if id, _ := c.req.Params.Meta["threadId"].(string); id != "" { // Codex's
		return id
	}
	if exchangeOf(ctx) != nil || s.called.Swap(true) {
		return ""
	}
	return os.Getenv(c.client.conversationVariable)
}
