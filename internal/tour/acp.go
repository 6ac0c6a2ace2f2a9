package tour

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log/slog"
	"net/url"
	"strings"
	"sync"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// A Guide gives the tour.
type Guide struct {
	// Node runs extensions; by default "node" from PATH. Without it, the tour leaves them out.
	Node string
}

// A server is the agent's side of one connection. It holds one conversation at a time.
type server struct {
	guide Guide
	conn  *acp.Connection

	mu   sync.Mutex
	tour *tour
	stop context.CancelFunc
}

// Serve speaks the Agent Client Protocol until its input ends.
func (g Guide) Serve(in io.Reader, out io.Writer) {
	s := &server{guide: g, stop: func() {}}
	s.mu.Lock() // the first request can come before NewConnection returns
	s.conn = acp.NewConnection(s.handle, out, in)
	s.conn.SetLogger(slog.New(slog.DiscardHandler))
	s.mu.Unlock()
	<-s.conn.Done()
	s.replace(nil)
}

func (s *server) handle(ctx context.Context, method string, raw json.RawMessage) (result any, refusal *acp.RequestError) {
	var err error
	switch params := gjson.ParseBytes(raw); method {
	case acp.AgentMethodInitialize:
		result = acp.InitializeResponse{ProtocolVersion: acp.ProtocolVersionNumber, AgentCapabilities: acp.AgentCapabilities{
			LoadSession: true, McpCapabilities: acp.McpCapabilities{Http: true},
		}}
	case acp.AgentMethodSessionNew:
		result, err = s.open(ctx, rand.Text(), params.Get("mcpServers.0"))
	case acp.AgentMethodSessionLoad:
		result, err = s.open(ctx, params.Get("sessionId").Str, params.Get("mcpServers.0"))
	case acp.AgentMethodSessionPrompt:
		result, err = s.prompt(ctx, params.Get("prompt.0.text").Str)
	case acp.AgentMethodSessionCancel:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stop()
	default:
		return nil, acp.NewMethodNotFound(method)
	}
	if err != nil {
		return nil, acp.NewInternalError(err.Error())
	}
	return result, nil
}

func (s *server) open(ctx context.Context, id string, tools gjson.Result) (acp.NewSessionResponse, error) {
	token := strings.TrimPrefix(tools.Get("headers.0.value").Str, "Bearer ")
	transport := &mcp.StreamableClientTransport{Endpoint: tools.Get("url").Str + "?token=" + url.QueryEscape(token)}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "easel-tour", Title: Name}, nil).Connect(ctx, transport, nil)
	if err == nil {
		s.replace(&tour{Guide: s.guide, id: acp.SessionId(id), server: tools.Get("name").Str, tools: client, visited: map[string]bool{}})
	}
	return acp.NewSessionResponse{SessionId: acp.SessionId(id)}, err
}

func (s *server) replace(t *tour) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tour != nil {
		_ = s.tour.tools.Close() // the server keeps no state for it
		s.tour.runs.Swap(nil).close()
	}
	if s.tour = t; t != nil {
		t.conn = s.conn
	}
}

func (s *server) prompt(ctx context.Context, text string) (acp.PromptResponse, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.mu.Lock()
	t := s.tour
	s.stop = stop
	s.mu.Unlock()
	if t == nil {
		return acp.PromptResponse{StopReason: acp.StopReasonRefusal}, nil
	}
	err := t.hear(ctx, text)
	if ctx.Err() != nil {
		return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
	}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, err
}
