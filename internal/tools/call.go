package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// A Caller is who makes a call.
type Caller struct {
	Audience session.Audience
	// Agent has the caller's name and limits.
	Agent agents.Agent
	// Conversation is the agent's id for it, if it tells.
	Conversation string
	// Progress, if set, is told now and then that the call still waits for the user, and what for.
	Progress func(ctx context.Context, elapsed, total time.Duration, status string)
}

// A Result is what a call gives its caller. Once that is known, the front must report to [Result.Done]
// whether the caller got it.
type Result struct {
	Blocks []Block
	Failed bool

	delivery *turn.Delivery
}

// A Block is a text or, if it has a MIME type, a file.
type Block struct {
	Text string
	extension.Binary
}

// Done reports what became of the result.
func (r Result) Done(outcome session.Outcome) {
	if r.delivery != nil {
		r.delivery.Done(outcome)
	}
}

// Failure returns the result that tells a caller of an error.
func Failure(err error) Result {
	return Result{Blocks: []Block{jsonBlock(fault.From(err))}, Failed: true}
}

// A call is one use of a tool.
type call struct {
	*Service
	Caller
	began time.Time
	id    string // what extensions know it by
	args  json.RawMessage
	// delivery holds the user's messages and the context that the result carries.
	delivery *turn.Delivery
	// hookContext is what the hooks around this call add to its result.
	hookContext []extension.HookText
}

// Call runs one of Easel's tools or an extension's.
func (s *Service) Call(ctx context.Context, by Caller, name string, arguments json.RawMessage) Result {
	c := &call{Service: s, Caller: by, began: time.Now(), args: orEmpty(arguments)}
	r, err := safe.Call(func() (Result, error) { return c.run(ctx, name) })
	if r.delivery = c.delivery; err != nil {
		r.Done(turn.NotSent)
		return Failure(err)
	}
	return r
}

func (c *call) run(ctx context.Context, name string) (Result, error) {
	if len(c.args) > MaxCallBytes {
		return Result{}, TooLarge()
	}
	if c.Audience == session.Agent && c.Turn.Mode() != turn.Chat { // a chat knows its agent and conversation
		if c.Conversation != "" {
			if err := c.Session.SetConversation(c.Conversation); err != nil {
				return Result{}, err
			}
		}
		c.Session.SetAgentName(c.Agent.Name)
		c.Turn.Greet(ctx, "")
	}
	t, own := Lookup(name)
	if !own {
		t = extensionTool(name)
	}
	r := c.perform(ctx, t)
	if t.RunsCode && c.Audience == session.Agent {
		r = c.fit(r)
	}
	out := Result{Blocks: c.content(r), Failed: r.failed}
	if c.Audience != session.Agent {
		return out, nil
	}
	if c.delivery == nil {
		c.delivery = c.Turn.ContextOnly()
		c.delivery.Prepare(ctx)
	}
	for _, text := range slices.Concat(c.delivery.Context, turn.Label(c.hookContext)) {
		out.Blocks = append(out.Blocks, Block{Text: text})
	}
	return out, nil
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

// perform runs a tool between the extensions' hooks.
func (c *call) perform(ctx context.Context, t Definition) result {
	if t.Name == callExtensionToolName {
		// Hooks must see the tool that really runs, or this would be a way around them.
		var inner extensionCall
		if json.Unmarshal(c.args, &inner) == nil && inner.Name != "" {
			t, c.args = extensionTool(inner.Name), orEmpty(unquoted(inner.Arguments))
		}
	}
	if t.Name != waitToolName && c.Audience == session.Agent {
		c.Turn.Working()
	}
	hooked := extension.ToolCall{Name: t.Name, Arguments: c.args}
	added, err := c.admit(ctx, t, &hooked)
	c.id, c.args, c.hookContext = hooked.ID, hooked.Arguments, added
	var r result
	if err == nil {
		r, err = t.run(ctx, c)
	}
	if err != nil {
		r = result{fields: jsonx.Members(advised(err)), failed: true}
	}
	if !c.Host.Watched() {
		return r
	}
	review := c.Host.AfterTool(ctx, hooked, r.forHooks())
	c.hookContext = append(c.hookContext, review.Context...)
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
	link, err := c.Page.Link()
	if c.Turn.Mode() == turn.Chat {
		link = ""
	}
	return link, err
}

// TooLarge returns the error for a call of more than [MaxCallBytes].
func TooLarge() error {
	return fault.New(fault.LimitExceeded, "One call may be at most %d MiB. Send less, or split it over several surfaces.", MaxCallBytes>>20)
}

// content lays out a result with the problems and the counts of messages: in its JSON if it has any, or
// else in a block of their own.
func (c *call) content(r result) []Block {
	var extra jsonx.Object
	if problems := c.Session.TakeProblems(c.Audience, r.about); len(problems) > 0 {
		extra = extra.With("problems", problems)
	}
	backlog := c.Session.Backlog(c.Audience)
	if n := backlog.Waiting - backlog.Commands; n > 0 {
		extra = extra.With("pending", n)
	}
	if backlog.Held > 0 {
		extra = extra.With("held", backlog.Held)
	}
	blocks := []Block{}
	if r.fields != nil {
		blocks, extra = append(blocks, jsonBlock(append(r.fields, extra...))), nil
	}
	if r.text != "" {
		blocks = append(blocks, Block{Text: r.text})
	}
	for _, b := range r.binary {
		blocks = append(blocks, Block{Binary: b})
	}
	if extra != nil {
		blocks = append(blocks, jsonBlock(extra))
	}
	return blocks
}

func jsonBlock(v any) Block { return Block{Text: string(jsonx.Marshal(v))} }
