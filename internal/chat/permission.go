package chat

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
)

// handlerWait is how long a question is kept from the user, for an extension's handler to answer it.
const handlerWait = 300 * time.Millisecond

// A question is a permission prompt.
type question struct {
	page.Permission
	seq  int64
	plan proposal
	// closed is closed when the fields have their last values.
	closed chan struct{}
}

// option returns the first option of a kind, or one with no id.
func (q *question) option(kind string) acp.Option {
	return q.find(func(o acp.Option) bool { return o.Kind == kind })
}

func (q *question) chosen() acp.Option {
	return q.find(func(o acp.Option) bool { return o.ID == q.Chosen })
}

func (q *question) find(match func(acp.Option) bool) acp.Option {
	if i := slices.IndexFunc(q.Options, match); i >= 0 {
		return q.Options[i]
	}
	return acp.Option{}
}

// Permit answers the agent's own request for permission.
func (l listener) Permit(ctx context.Context, asked acp.Question) string {
	c := l.Chat
	c.mu.Lock()
	if !l.about(asked.Conversation) {
		c.mu.Unlock()
		return ""
	}
	c.responded()
	t, conn := c.track(asked.Tool), c.connection
	q := &question{Permission: page.Permission{Tool: c.viewOf(t, true), Options: asked.Options}}
	if q.option(acp.AllowOnce).ID != "" {
		q.plan = t.proposal(c.spec.ID)
	}
	t.asked = true
	c.beforeTool(t)
	request := t.permissionRequest()
	c.mu.Unlock()

	if once := q.option(acp.AllowOnce); q.Tool.Easel != "" && once.ID != "" {
		return once.ID // the server asks, if the tool needs that
	}
	checked := make(chan extension.ToolCheck, 1)
	c.jobs.add(func() { checked <- t.check })
	select {
	case check := <-checked:
		c.decide(ctx, conn, q, check, request)
	case <-ctx.Done():
	}
	return q.Chosen
}

// permissionRequest describes a call in the terms of onPermissionRequest.
func (t *tool) permissionRequest() object {
	call := t.forHooks()
	request := object{"kind": "mcp", "toolCallId": call.ID, "toolName": call.Name, "args": call.Arguments, "intention": t.Title}
	switch {
	case call.Name == "bash":
		request["kind"], request["fullCommandText"] = "shell", gjson.GetBytes(call.Arguments, "command").String()
	case t.Kind == "edit" || t.Kind == "delete" || t.Kind == "move":
		request["kind"], request["fileName"] = "write", t.path()
	case t.Kind == "read" || t.Kind == "search":
		request["kind"], request["path"] = "read", t.path()
	case t.Kind == "fetch":
		request["kind"], request["url"] = "url", gjson.GetBytes(call.Arguments, "url").Str
	}
	return request
}

// Authorize implements [tools.Gate].
func (c *Chat) Authorize(ctx context.Context, call extension.ToolCall, check extension.ToolCheck) error {
	declared := c.extensionTool(call.Name)
	c.mu.Lock()
	conn, agreed := c.connection, c.allowed[call.Name] || declared.SkipPermission
	c.mu.Unlock()
	if agreed && check.Decision != extension.Ask {
		return nil
	}
	q := &question{Permission: page.Permission{
		Tool:    page.ToolCall{Title: call.Name, Kind: "other", Status: acp.Pending, Easel: call.Name, Input: indented(call.Arguments)},
		Options: []acp.Option{{ID: acp.AllowOnce, Name: "Allow", Kind: acp.AllowOnce}},
	}}
	// Each thing that is published or brought in deserves a look of its own.
	if call.Name != "share_extension" && call.Name != "install_extension" && check.Decision != extension.Ask {
		q.Options = append(q.Options, acp.Option{ID: acp.AllowAlways, Name: "Allow in this conversation", Kind: acp.AllowAlways})
	}
	q.Options = append(q.Options, acp.Option{ID: acp.RejectOnce, Name: "Reject", Kind: acp.RejectOnce})
	request := object{
		"kind": "custom-tool", "toolCallId": call.ID, "toolName": call.Name, "toolDescription": declared.Description, "args": call.Arguments,
	}
	if declared.Name == "" {
		request["kind"] = "extension-management"
	}

	switch c.decide(ctx, conn, q, check, request); {
	case q.Chosen == acp.AllowAlways:
		c.mu.Lock()
		defer c.mu.Unlock()
		conn.allowed[call.Name] = true
	case q.Chosen == acp.AllowOnce:
	case q.By != "":
		return fault.New(codePermissionDenied, "The extension %s refused this call: %s", q.By, cmp.Or(q.Reason, "it gave no reason"))
	case q.Chosen == "":
		return fault.New(codePermissionDenied, "The user did not answer, so %s was not run.", call.Name)
	default:
		return fault.New(codePermissionDenied, "The user refused this call. Do not repeat it; ask what they want instead.")
	}
	return nil
}

const codePermissionDenied = "permission_denied"

// decide has a question answered: by a hook, by an extension's handler or by the user, whoever is first.
// It leaves q.Chosen empty if the question is called off.
func (c *Chat) decide(ctx context.Context, conn *connection, q *question, check extension.ToolCheck, request object) {
	q.closed = make(chan struct{})
	if d := check.Decision; d == extension.Allow || d == extension.Deny {
		if c.overrule(conn, q, extension.Verdict{ExtensionID: check.DecidedBy, Approved: d == extension.Allow, Feedback: check.Reason}) {
			return
		}
	}
	handlers := c.host.Extensions.RequestPermission(request)
	defer func() { handlers.Complete(q.chosen().Allows()) }()
	verdicts := handlers.Answered
	if check.Decision == extension.Ask {
		verdicts = nil // the hook wants the user's word
	}
	var wait time.Duration
	if handlers.Expected {
		wait = handlerWait
	}
	show := time.After(wait)
	for {
		select {
		case <-show:
			if q.plan != (proposal{}) {
				defer c.reviewPlan(ctx, q)()
			}
			c.pose(conn, q)
		case v := <-verdicts:
			c.overrule(conn, q, v)
		case <-ctx.Done():
			c.mu.Lock()
			c.conclude(q)
			c.mu.Unlock()
			return
		case <-q.closed:
			return
		}
	}
}

// wanted reports whether a question of this connection may still be answered. The caller holds c.mu.
func (c *Chat) wanted(conn *connection) bool {
	return conn.alive.Err() == nil && c.state.Status != page.Stopping
}

// pose shows a question to the user.
func (c *Chat) pose(conn *connection, q *question) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.wanted(conn) || q.concluded() {
		c.conclude(q)
		return
	}
	c.endText(false)
	q.seq = c.record(session.Entry{Kind: page.KindPermission, Live: true, Data: jsonx.Marshal(q)})
	c.questions[q.seq] = q
}

// overrule answers a question for an extension, unless that would allow more than this one call, or approve a plan.
func (c *Chat) overrule(conn *connection, q *question, v extension.Verdict) (concluded bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	option := q.option(acp.RejectOnce)
	if v.Approved {
		if option = q.option(acp.AllowOnce); option.ID == "" || q.plan != (proposal{}) {
			return false
		}
	}
	if c.wanted(conn) && !q.concluded() {
		q.Chosen, q.By, q.Reason = option.ID, v.ExtensionID, v.Feedback
		// The protocol has no room for a reason, so the agent gets it with its next prompt.
		if !v.Approved && q.Reason != "" && q.Tool.Easel == "" {
			c.turn.QueueContext([]extension.HookText{{ExtensionID: q.By, Text: "Refused " + clip(q.Tool.Title, 200) + ": " + q.Reason}})
		}
	}
	c.conclude(q)
	return true
}

// Answer gives the user's answer to the question with this seq.
func (c *Chat) Answer(seq int64, option string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	q := c.questions[seq]
	if q == nil {
		return fault.New("permission_closed", "This question is no longer open.")
	}
	if !slices.ContainsFunc(q.Options, func(o acp.Option) bool { return o.ID == option }) {
		return fault.New(fault.InvalidArgument, "This question has no option %q.", option)
	}
	q.Chosen = option
	c.conclude(q)
	return nil
}

func (q *question) concluded() bool {
	select {
	case <-q.closed:
		return true
	default:
		return false
	}
}

// conclude records a question as it stands, if anybody saw it. Only the first call counts. The caller holds c.mu.
func (c *Chat) conclude(q *question) {
	if q.concluded() {
		return
	}
	if q.seq != 0 || q.By != "" {
		q.Tool.Input = clip(q.Tool.Input, maxTextBytes)
		c.record(session.Entry{Kind: page.KindPermission, Seq: q.seq, Interrupted: q.Chosen == "" && q.By == "", Data: jsonx.Marshal(q)})
	}
	delete(c.questions, q.seq)
	close(q.closed)
}

func (c *Chat) closeQuestions() {
	for _, q := range c.questions {
		c.conclude(q)
	}
}
