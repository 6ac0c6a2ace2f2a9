package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
)

// MaxCallBytes is the size of the largest call.
const MaxCallBytes = 16 << 20

// A call is one use of a tool.
type call struct {
	req      *mcp.CallToolRequest
	id       string // what extensions know it by
	args     json.RawMessage
	mode     Mode
	client   client
	audience session.Audience
	desk     Desk
	session  *session.Session
	host     *exthost.Host
	// delivery holds the user's messages that the result carries.
	delivery *session.Delivery
	// remarks is the context from hooks that the result carries.
	remarks []extension.HookText
}

// A result is what a tool returns: a JSON object, text, or the one and then the other.
type result struct {
	fields jsonx.Object
	text   string
	binary []extension.Binary
	failed bool
	// about is the surface that the result is about.
	about string
}

func (s *Server) handler(t tool) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := &call{req: req, mode: s.cfg.Mode, args: orEmpty(s.receipts.arguments(req)), client: clientOf(req.ClientInfo())}
		if x := exchangeOf(ctx); x != nil {
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(x.abandoned, cancel)()
			if x.shell {
				c.audience, c.client = session.Shell, client{maxWait: shellWait}
			} else if c.client.name == "" {
				c.client = clientOf(&mcp.Implementation{Name: x.userAgent}) // older clients introduce themselves only once
			}
		}
		var err error
		if len(c.args) > MaxCallBytes {
			err = errTooLarge()
		} else {
			c.desk, err = s.deskFor(ctx, c)
		}
		if err != nil {
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{jsonBlock(fault.From(err))}}, nil
		}
		c.session, c.host = c.desk.Session(), c.desk.Host()
		if c.audience == session.Agent && c.mode != Chat {
			c.session.SetAgentName(c.client.name)
			c.remarks = c.host.Greet(ctx, "")
		}

		r := c.perform(ctx, t)
		content := c.content(r)
		if c.audience == session.Agent {
			for _, text := range slices.Concat(exthost.Label(c.remarks), s.briefing.News(ctx, c.host), s.correction(c.mode)) {
				content = append(content, &mcp.TextContent{Text: text})
			}
		}
		if c.delivery != nil {
			s.receipts.expect(ctx, req, c.delivery.Settle)
		}
		return &mcp.CallToolResult{IsError: r.failed, Content: content}, nil
	}
}

// perform runs a tool between the extensions' hooks.
func (c *call) perform(ctx context.Context, t tool) result {
	if t.name == callExtensionToolName {
		// Hooks must see the tool that really runs, or this would be a way around them.
		var inner extensionCall
		if json.Unmarshal(c.args, &inner) == nil && inner.Name != "" {
			t, c.args = extensionTool(inner.Name), orEmpty(unquoted(inner.Arguments))
		}
	}
	if t.name != waitToolName && c.audience == session.Agent {
		c.host.Working()
	}
	hooked := extension.ToolCall{Name: t.name, Arguments: c.args}
	remarks, err := c.admit(ctx, t, &hooked)
	c.id, c.args, c.remarks = hooked.ID, hooked.Arguments, append(c.remarks, remarks...)
	var r result
	if err == nil {
		r, err = t.run(ctx, c)
	}
	if err != nil {
		r = result{fields: jsonx.Members(fault.From(err)), failed: true}
	}
	if !c.host.Watched() {
		return r
	}
	review := c.host.AfterTool(ctx, hooked, r.forHooks())
	c.remarks = append(c.remarks, review.Context...)
	// A hook may rewrite a result, but not so that the user's messages in it are lost.
	if len(review.ModifiedBy) > 0 && c.delivery == nil {
		return result{text: review.Result.Text, binary: review.Result.Binary, failed: review.Result.Failed(), about: r.about}
	}
	return r
}

func (r result) forHooks() extension.ToolResult {
	out := extension.ToolResult{Text: r.text, Type: "success", Binary: r.binary}
	if r.fields != nil {
		out.Text = strings.TrimSpace(string(jsonx.Marshal(r.fields)) + "\n" + r.text)
	}
	if r.failed {
		out.Type = "failure"
	}
	return out
}

// link serves the page, and returns its link if the caller may see it.
func (c *call) link() (string, error) {
	link, err := c.desk.Link()
	if c.mode == Chat {
		link = ""
	}
	return link, err
}

func errTooLarge() error {
	return fault.New(fault.LimitExceeded, "One call may be at most %d MiB. Send less, or split it over several surfaces.", MaxCallBytes>>20)
}

// content lays out a result with what rides on it: in its JSON, or in a block after text that stands alone.
func (c *call) content(r result) []mcp.Content {
	var riders jsonx.Object
	if problems := c.session.TakeProblems(c.audience, r.about); len(problems) > 0 {
		riders = riders.With("problems", problems)
	}
	if n := c.session.Takeable(c.audience); n > 0 {
		riders = riders.With("pending", n)
	}
	blocks := []mcp.Content{}
	if r.fields != nil {
		blocks, riders = append(blocks, jsonBlock(append(r.fields, riders...))), nil
	}
	if r.text != "" {
		blocks = append(blocks, &mcp.TextContent{Text: r.text})
	}
	for _, b := range r.binary {
		if strings.HasPrefix(b.MIMEType, "image/") {
			blocks = append(blocks, &mcp.ImageContent{Data: b.Data, MIMEType: b.MIMEType})
		} else {
			blocks = append(blocks, &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "easel:result", MIMEType: b.MIMEType, Blob: b.Data}})
		}
	}
	if riders != nil {
		blocks = append(blocks, jsonBlock(riders))
	}
	return blocks
}

func jsonBlock(v any) mcp.Content { return &mcp.TextContent{Text: string(jsonx.Marshal(v))} }
