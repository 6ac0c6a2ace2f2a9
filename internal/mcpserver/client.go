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

// deskFor returns the desk of the conversation that a call is from, and settles the call's mode.
func (s *Server) deskFor(ctx context.Context, c *call) (Desk, error) {
	conversation, _ := c.req.Params.Meta["threadId"].(string) // Codex's
	if s.cfg.Mode == Chat {
		return s.cfg.Desk("") // the chat knows the conversation
	}
	if exchangeOf(ctx) != nil {
		return s.cfg.Desk(conversation)
	}
	bridged := s.cfg.Bridge != nil && s.cfg.Bridge.Called(conversation)
	if s.cfg.Bridge != nil && !bridged {
		c.mode = Waiting
	}
	// A variable is read for the first call alone, and only with no bridge to ask, since it is not kept up
	// to date; and only for the agent that sets it, since one that another has started inherits it.
	if first := !s.called.Swap(true); first && !bridged && conversation == "" {
		conversation = os.Getenv(c.client.conversationVariable)
	}
	return s.cfg.Desk(conversation)
}
