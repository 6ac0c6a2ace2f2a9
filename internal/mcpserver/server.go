// Package mcpserver offers Easel's tools over the Model Context Protocol, on standard streams and on HTTP.
//
// It only translates. A result counts as delivered once its response has been written, and not if the client
// had cancelled the call by then.
package mcpserver

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

// Config configures a [Server].
type Config struct {
	Version string
	Mode    turn.Mode
	// Tools returns the tools of the present session, for the client on the standard streams.
	Tools func() *tools.Service
	// Calling is told of each tool call from that client before Tools is asked, and may change the session.
	Calling func(tools.Caller) error
}

// A Server answers MCP requests.
type Server struct {
	cfg Config
	mcp *mcp.Server
	// receipts has the receipt of each call on the standard streams by its *mcp.RequestExtra, the one thing
	// that the SDK passes from a transport to a handler.
	receipts sync.Map
	// client is the one on the standard streams, if there is one.
	client atomic.Pointer[mcp.ServerSession]

	mu      sync.Mutex
	offered []string // the names under which extensions' tools are listed
}

func newSDKServer(version string, listChanged bool) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "easel", Title: "Easel", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: listChanged}},
	})
}

// New returns a server with all of Easel's tools.
func New(cfg Config) *Server {
	s := &Server{cfg: cfg, mcp: newSDKServer(cfg.Version, true)}
	s.mcp.AddReceivingMiddleware(contain, s.introduce)
	for _, t := range tools.Definitions(cfg.Mode) {
		def := &mcp.Tool{Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: json.RawMessage(t.Schema)}
		reaches := t.RunsCode || !t.Display
		def.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: t.ReadOnly, DestructiveHint: &reaches, OpenWorldHint: &reaches}
		if t.Prominent {
			def.Meta = mcp.Meta{"anthropic/alwaysLoad": true}
		}
		s.mcp.AddTool(def, s.call)
	}
	return s
}

// ServeInert answers a client as a server that offers nothing, for an agent that has Easel's tools from
// elsewhere. To exit instead would have the agent report a server that failed.
func ServeInert(ctx context.Context, version string, in io.Reader, out io.Writer) error {
	return (&Server{mcp: newSDKServer(version, false)}).Serve(ctx, in, out)
}

// contain makes a panic the error of its request.
func contain(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		return safe.Call(func() (mcp.Result, error) { return next(ctx, method, req) })
	}
}

// toolsFor returns the tools of the session that a request is for.
func (s *Server) toolsFor(ctx context.Context) *tools.Service {
	if r := httpRequestOf(ctx); r != nil {
		return r.tools
	}
	return s.cfg.Tools()
}

// introduce lets extensions start before anything is answered, and writes the instructions, which depend on them.
func (s *Server) introduce(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		service := s.toolsFor(ctx)
		service.Host.Ready(ctx)
		result, err := next(ctx, method, req)
		if r := httpRequestOf(ctx); err != nil || s.cfg.Mode == turn.Chat || r != nil && r.shell {
			return result, err
		}
		switch r := result.(type) {
		case *mcp.InitializeResult:
			r.Instructions = service.Turn.Instructions(ctx, turn.ShortBudget)
		case *mcp.DiscoverResult:
			r.Instructions = service.Turn.Instructions(ctx, turn.ShortBudget)
		}
		return result, nil
	}
}

// OfferTools makes these the extensions' tools that clients see, and tells them of any change.
func (s *Server) OfferTools(offered []extension.Tool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for _, t := range offered {
		listed, _ := t.Listed()
		call := func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			req.Params.Name = t.Name
			return s.call(ctx, req)
		}
		def := &mcp.Tool{Name: listed.Name, Description: listed.Description, InputSchema: listed.Parameters}
		if !s.tryAdd(def, call) {
			def.InputSchema = json.RawMessage(`{"type":"object"}`)
			s.tryAdd(def, call)
		}
		names = append(names, listed.Name)
	}
	s.mcp.RemoveTools(slices.DeleteFunc(s.offered, func(old string) bool { return slices.Contains(names, old) })...)
	s.offered = names
}

// tryAdd reports whether the SDK took a tool. It panics on a schema that it does not like.
func (s *Server) tryAdd(def *mcp.Tool, call mcp.ToolHandler) (ok bool) {
	defer func() { ok = recover() == nil }()
	s.mcp.AddTool(def, call)
	return true
}
