package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
)

// MaxCallBytes is the size of the largest call.
const MaxCallBytes = 16 << 20

// A call is one use of a tool.
type call struct {
	req      *mcp.CallToolRequest
	args     json.RawMessage
	client   client
	audience session.Audience
	desk     Desk
	session  *session.Session
	// delivery holds the user's messages that the result carries.
	delivery *session.Delivery
}

// A result is what a tool returns: a JSON object, text, or the one and then the other.
type result struct {
	fields jsonx.Object
	text   string
	// about is the surface that the result is about.
	about string
}

func (s *Server) call(ctx context.Context, t tool, req *mcp.CallToolRequest) *mcp.CallToolResult {
	c := &call{req: req, args: req.Params.Arguments, client: clientOf(req.ClientInfo())}
	if len(c.args) == 0 || string(c.args) == "null" {
		c.args = json.RawMessage("{}")
	}
	conversation, _ := req.Params.Meta["threadId"].(string) // Codex's
	var err error
	if c.desk, err = s.cfg.Desk(conversation); err != nil {
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{jsonBlock(fault.From(err))}}
	}
	c.session = c.desk.Session()
	c.session.SetAgentName(c.client.name)

	var r result
	if len(c.args) > MaxCallBytes {
		err = errTooLarge()
	} else {
		r, err = t.run(ctx, c)
	}
	if err != nil {
		r = failure(err)
	}
	if c.delivery != nil {
		s.receipts.expect(ctx, req, c.delivery.Settle)
	}
	return &mcp.CallToolResult{IsError: err != nil, Content: c.content(r)}
}

func errTooLarge() error {
	return fault.New(fault.LimitExceeded, "One call may be at most %d MiB. Send less, or split it over several surfaces.", MaxCallBytes>>20)
}

func failure(err error) result {
	f := fault.From(err)
	fields := jsonx.Object{}.With("code", f.Code).With("message", f.Message)
	if f.Details != nil {
		fields = fields.With("details", f.Details)
	}
	return result{fields: fields}
}

// content lays out a result with what rides on it: in its JSON, or in a block after text that stands alone.
func (c *call) content(r result) []mcp.Content {
	var riders jsonx.Object
	if problems := c.session.TakeProblems(c.audience, r.about); len(problems) > 0 {
		riders = riders.With("problems", problems)
	}
	if n := c.session.Pending(c.audience); n > 0 {
		riders = riders.With("pending", n)
	}
	var blocks []mcp.Content
	if r.fields != nil {
		blocks, riders = append(blocks, jsonBlock(append(r.fields, riders...))), nil
	}
	if r.text != "" {
		blocks = append(blocks, &mcp.TextContent{Text: r.text})
	}
	if riders != nil {
		blocks = append(blocks, jsonBlock(riders))
	}
	return blocks
}

func jsonBlock(v any) mcp.Content { return &mcp.TextContent{Text: string(jsonx.Marshal(v))} }
