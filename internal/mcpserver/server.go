// Package mcpserver offers a session to an agent as Model Context Protocol tools.
//
// It only translates. A result is one text block of compact JSON, and a failure is a result too, so that
// the model can read it and try again. Messages from the user count as delivered only once the response
// that carries them has been written.
package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/session"
)

// A Desk is the session that a call works on.
type Desk interface {
	Session() *session.Session
	// Link serves the page, if it is not served yet, and returns the link that the agent may see.
	Link() (string, error)
	// Show brings the page before the user, if this is the first thing to show and no tab is open.
	Show()
}

// Config configures a [Server].
type Config struct {
	Version string
	// Desk returns the desk for a call, given the agent's id for its conversation, which may be empty.
	Desk func(conversation string) (Desk, error)
}

// A Server answers MCP requests.
type Server struct {
	cfg      Config
	mcp      *mcp.Server
	receipts receipts
}

// A tool is one of Easel's own.
type tool struct {
	name, title, description string
	// schema describes the arguments. It has no $ref or oneOf, which some models' APIs refuse.
	schema string
	// readOnly is set if the tool changes nothing outside Easel's page. Some agents then skip their prompt.
	readOnly bool
	// prominent keeps Claude Code from hiding the tool behind its tool search.
	prominent bool
	run       func(context.Context, *call) (result, error)
}

// New returns a server with all of Easel's tools.
func New(cfg Config) *Server {
	s := &Server{cfg: cfg}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "easel", Title: "Easel", Version: cfg.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	for _, t := range []tool{renderTool(), waitTool(), closeTool()} {
		s.add(t)
	}
	return s
}

func (s *Server) add(t tool) {
	def := &mcp.Tool{Name: t.name, Title: t.title, Description: t.description, InputSchema: json.RawMessage(t.schema)}
	if t.readOnly {
		def.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	}
	if t.prominent {
		def.Meta = mcp.Meta{"anthropic/alwaysLoad": true}
	}
	s.mcp.AddTool(def, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return s.call(ctx, t, req), nil
	})
}
