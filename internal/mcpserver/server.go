// Package mcpserver offers a session to an agent as Model Context Protocol tools.
//
// It only translates. A result is one text block of compact JSON, and a failure is a result too, so that
// the model can read it and try again. Messages from the user count as delivered only once the response
// that carries them has been written.
package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/tables"
)

// A Desk is the session that a call works on.
type Desk interface {
	Session() *session.Session
	Host() *exthost.Host
	// Folders returns where the files that a surface names may lie.
	Folders() files.Folders
	Tables() *tables.Service
	// Chrome returns the browser that the user named for taking pictures, if any.
	Chrome() string
	// Link serves the page, if it is not served yet, and returns the link that the agent may see.
	Link() (string, error)
	// Show brings the page before the user, if this is the first thing to show and no tab is open.
	Show()
}

// Config configures a [Server].
type Config struct {
	Version string
	Mode    Mode
	// Bridge, if set, is asked at each of the agent's calls whether the mode still holds.
	Bridge Bridge
	// Desk returns the desk for a call, given the agent's id for its conversation, which may be empty.
	Desk func(conversation string) (Desk, error)
}

// A Server answers MCP requests.
type Server struct {
	cfg      Config
	mcp      *mcp.Server
	receipts receipts
	briefing *exthost.Briefing
	called   atomic.Bool // over stdio
	// bridgeBroken is what the agent was last told.
	bridgeBroken atomic.Bool

	mu      sync.Mutex
	offered []extension.Tool
}

// A tool is one of Easel's own.
type tool struct {
	name, title, description string
	// schema describes the arguments. It has no $ref or oneOf, which some models' APIs refuse.
	schema string
	// display is set unless the tool writes, publishes or starts code. It then needs no permission prompt.
	display bool
	// readOnly is set if the tool changes nothing outside Easel's page.
	readOnly bool
	// prominent keeps Claude Code from hiding the tool behind its tool search.
	prominent bool
	run       func(context.Context, *call) (result, error)
}

func tools() []tool {
	return slices.Concat([]tool{renderTool(), waitTool(), updateTool(), readTool(), captureTool(), closeTool()}, canvasTools(), extensionTools(), sharingTools())
}

// ToolNames returns the names of Easel's own tools.
func ToolNames() (names []string) {
	for _, t := range tools() {
		names = append(names, t.name)
	}
	return names
}

// IsDisplayTool reports whether a tool of Easel's needs no permission prompt.
func IsDisplayTool(name string) bool {
	return slices.ContainsFunc(tools(), func(t tool) bool { return t.name == name && t.display })
}

// Instructions returns what an agent is told as it connects, for one that drops a server's instructions.
func (s *Server) Instructions(ctx context.Context, h *exthost.Host) string {
	return s.briefing.Opening(ctx, h, instructionsBudget)
}

// Briefing returns what keeps the server's agent informed.
func (s *Server) Briefing() *exthost.Briefing { return s.briefing }

// New returns a server with all of Easel's tools.
func New(cfg Config) *Server {
	s := &Server{cfg: cfg, briefing: exthost.NewBriefing(instructions(cfg.Mode))}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "easel", Title: "Easel", Version: cfg.Version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
	s.mcp.AddReceivingMiddleware(s.introduce)
	for _, t := range tools() {
		def := &mcp.Tool{Name: t.name, Title: t.title, Description: cfg.Mode.word(t.description), InputSchema: json.RawMessage(t.schema)}
		if t.display {
			def.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: t.readOnly, DestructiveHint: new(false), OpenWorldHint: new(false)}
		}
		if t.prominent {
			def.Meta = mcp.Meta{"anthropic/alwaysLoad": true}
		}
		s.mcp.AddTool(def, s.handler(t))
	}
	return s
}

// introduce lets extensions start before anything is answered, and writes the instructions, which depend on them.
func (s *Server) introduce(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		desk, err := s.cfg.Desk("")
		if err != nil {
			return nil, err
		}
		desk.Host().Ready(ctx)
		result, err := next(ctx, method, req)
		if x := exchangeOf(ctx); err != nil || s.cfg.Mode == Chat || x != nil && x.shell {
			return result, err
		}
		switch r := result.(type) {
		case *mcp.InitializeResult:
			r.Instructions = s.Instructions(ctx, desk.Host())
		case *mcp.DiscoverResult:
			r.Instructions = s.Instructions(ctx, desk.Host())
		}
		return result, nil
	}
}
