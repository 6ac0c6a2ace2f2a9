package mcpserver

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/tools"
)

// shellWait stands for no limit: a script waits for as long as its user takes.
const shellWait = 24 * time.Hour

func (s *Server) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	r := httpRequestOf(ctx)
	caller := callerOf(req, r)
	var owed *receipt
	if r != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(r.abandoned, cancel)()
		owed = &r.receipt
	} else if err := s.cfg.Calling(caller); err != nil {
		return translate(tools.Failure(err)), nil
	} else if found, ok := s.receipts.Load(req.Extra); ok {
		owed = found.(*receipt)
	}
	arguments := req.Params.Arguments
	if owed != nil && owed.arguments != nil {
		arguments = owed.arguments
	}
	result := s.toolsFor(ctx).Call(ctx, caller, req.Params.Name, arguments)
	owed.expect(result.Done)
	return translate(result), nil
}

// callerOf says who makes a call. The HTTP request is nil on the standard streams.
func callerOf(req *mcp.CallToolRequest, r *httpRequest) (c tools.Caller) {
	switch info := cmp.Or(req.ClientInfo(), &mcp.Implementation{}); {
	case r != nil && r.shell:
		c.Audience, c.Agent.MaxWait = session.Shell, shellWait
	case r != nil && info.Name == "": // older clients introduce themselves only once
		c.Agent = agents.OfClient(r.userAgent, "")
	default:
		c.Agent = agents.OfClient(info.Name, info.Title)
	}
	c.Conversation, _ = req.Params.Meta["threadId"].(string) // Codex's
	if token := req.Params.GetProgressToken(); token != nil {
		c.Progress = func(ctx context.Context, elapsed, total time.Duration, status string) {
			// If the client is gone, the call's context says so.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token, Progress: elapsed.Seconds(), Total: total.Seconds(), Message: status,
			})
		}
	}
	return c
}

func translate(r tools.Result) *mcp.CallToolResult {
	out := &mcp.CallToolResult{IsError: r.Failed, Content: []mcp.Content{}}
	for _, b := range r.Blocks {
		var content mcp.Content
		switch {
		case b.Text != "":
			content = &mcp.TextContent{Text: b.Text}
		case strings.HasPrefix(b.MIMEType, "image/"):
			content = &mcp.ImageContent{Data: b.Data, MIMEType: b.MIMEType}
		default:
			content = &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "easel:result", MIMEType: b.MIMEType, Blob: b.Data}}
		}
		out.Content = append(out.Content, content)
	}
	return out
}
