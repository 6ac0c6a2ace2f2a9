package mcpserver

import (
	"cmp"
	"fmt"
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
}

func clientOf(info *mcp.Implementation) client {
	const usualWait = 50 * time.Second // several clients give up after a minute
	if info == nil {
		return client{maxWait: usualWait}
	}
	switch name := strings.ToLower(info.Name); {
	case strings.Contains(name, "claude-code"):
		return client{"Claude Code", 110 * time.Second, 30_000}
	case strings.Contains(name, "codex"):
		return client{"Codex", 25 * time.Second, 10_000}
	case strings.Contains(name, "gemini"):
		return client{"Gemini CLI", usualWait, 30_000}
	case strings.Contains(name, "opencode"):
		return client{"OpenCode", usualWait, 30_000}
	case strings.Contains(name, "copilot"):
		return client{"Copilot CLI", usualWait, 18_000}
	default:
		return client{name: fmt.Sprintf("%.40s", cmp.Or(info.Title, info.Name)), maxWait: usualWait}
	}
}
