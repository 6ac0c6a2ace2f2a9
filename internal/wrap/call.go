package wrap

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/safe"
)

// How long a result waits for the session: to open a view, to read its app, and otherwise.
const (
	openTime   = 10 * time.Second
	finishTime = mcpapp.ReadTime + answerTime
	answerTime = 2 * time.Second
)

// pauseTime is how long a call that needs more input waits for the agent to make it again.
const pauseTime = 10 * time.Minute

// A call is one of the agent's to a tool that has an app.
type call struct {
	title string
	// opened is closed once it has a view on a link, or else an error.
	opened chan struct{}
	link   *rpc.Conn
	view   string
	err    error
	// expiry runs while it is paused.
	expiry *time.Timer
}

// beginCall reports whether a call may go to the server.
func (w *wrapper) beginCall(ctx context.Context, h header, message []byte) bool {
	if h.id == "" {
		return true
	}
	tool := w.tool(ctx, h.params.Get("name").Str)
	if !tool.ForModel() {
		refusal := rpc.Error{Code: rpc.InvalidParams, Message: fmt.Sprintf("The tool %q is for its server's apps alone.", tool.Name())}
		id := json.RawMessage(gjson.GetBytes(message, "id").Raw)
		w.toAgent(jsonx.Marshal(jsonx.Object{}.With("jsonrpc", "2.0").With("id", id).With("error", refusal)))
		return false
	}
	if tool.Resource() == "" {
		w.await(h.id, func(answer []byte) { w.endPlainCall(ctx, h.id, answer) })
		return true
	}
	arguments := cmp.Or(h.params.Get("arguments").Raw, "{}")
	same := tool.Name() + " " + arguments
	w.mu.Lock()
	c := w.paused[same]
	if delete(w.paused, same); c == nil || !c.expiry.Stop() {
		c = &call{title: tool.Title(), opened: make(chan struct{})}
		safe.Go(func() {
			w.open(ctx, c, mcpapp.Content{Tool: json.RawMessage(tool.Raw), Arguments: json.RawMessage(arguments)})
		})
	}
	w.calls[h.id] = c
	w.mu.Unlock()
	w.await(h.id, func(answer []byte) { w.endCall(ctx, h.id, same, answer) })
	return true
}

func (w *wrapper) open(ctx context.Context, c *call, content mcpapp.Content) {
	defer close(c.opened)
	opening, cancel := context.WithTimeout(ctx, openTime)
	defer cancel()
	c.view, c.err = safe.Call(func() (view string, err error) {
		if c.link, err = w.join(ctx, true); err == nil {
			err = ask(opening, c.link, mcpapp.MethodOpen, content, &view)
		}
		return view, err
	})
}

func (w *wrapper) takeCall(id string) *call {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.calls[id]
	delete(w.calls, id)
	delete(w.awaited, id)
	return c
}

func (w *wrapper) cancelCall(ctx context.Context, id, reason string) {
	w.mu.Lock()
	if _, isHeld := w.held[id]; isHeld {
		w.held[id] = true
	}
	w.mu.Unlock()
	if c := w.takeCall(id); c != nil {
		safe.Go(func() { w.finish(ctx, c, mcpapp.Ending{Cancelled: cmp.Or(reason, "The agent cancelled the call.")}) })
	}
}

func (w *wrapper) endCall(ctx context.Context, id, same string, answer []byte) {
	c, result := w.takeCall(id), gjson.GetBytes(answer, "result")
	switch {
	case c == nil:
		w.toAgent(answer)
	case result.Get("resultType").Str == "input_required": // the agent calls again with that, and it is still one call
		w.pause(ctx, same, c)
		w.toAgent(answer)
	case !result.IsObject() || result.Get("task").IsObject():
		reason := cmp.Or(gjson.GetBytes(answer, "error.message").Str, "The call has no result for an app.")
		w.toAgent(answer)
		w.session.finishing.Go(func() { w.finish(ctx, c, mcpapp.Ending{Cancelled: reason}) })
	default:
		w.hold(id)
		w.session.finishing.Go(func() {
			added := w.finish(ctx, c, mcpapp.Ending{Result: json.RawMessage(result.Raw), Read: isRead(result)})
			w.tellUser(added.Report)
			w.deliver(c.link, id, answer, added)
		})
	}
}

// pause keeps a call for when the agent makes it again, and cancels its view if the agent never does.
func (w *wrapper) pause(ctx context.Context, same string, c *call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paused[same] = c
	c.expiry = safe.AfterFunc(pauseTime, func() {
		w.mu.Lock()
		if w.paused[same] == c {
			delete(w.paused, same)
		}
		w.mu.Unlock()
		w.finish(ctx, c, mcpapp.Ending{Cancelled: "The server asked for more input, and the agent gave none."})
	})
}

// finish tells a call's view how it ended, and returns what goes with its result.
func (w *wrapper) finish(ctx context.Context, c *call, e mcpapp.Ending) (added mcpapp.Addition) {
	ctx, cancel := context.WithTimeout(ctx, openTime+finishTime)
	defer cancel()
	var err error
	select {
	case <-c.opened:
		err = c.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err == nil {
		e.View = c.view
		if err = ask(ctx, c.link, mcpapp.MethodFinish, e, &added); err != nil && e.Read {
			w.session.drop(c.link) // which puts back whatever it takes for this result
		}
	}
	if err != nil || added.Report == nil {
		problem := fmt.Sprintf("The user cannot see this app, because Easel failed: %v", cmp.Or(err, rpc.ErrClosed))
		added.Report = &mcpapp.Report{App: c.title, Problem: problem}
	}
	return added
}

// endPlainCall adds what the apps have for the model, if there is a session.
func (w *wrapper) endPlainCall(ctx context.Context, id string, answer []byte) {
	link := w.session.current()
	if link == nil || !isRead(gjson.GetBytes(answer, "result")) {
		w.toAgent(answer)
		return
	}
	w.hold(id)
	w.session.finishing.Go(func() {
		ctx, cancel := context.WithTimeout(ctx, answerTime)
		defer cancel()
		var added mcpapp.Addition
		if ask(ctx, link, mcpapp.MethodFinish, mcpapp.Ending{Read: true}, &added) != nil {
			w.session.drop(link) // which puts back whatever it had taken for this result
		}
		w.deliver(link, id, answer, added)
	})
}

// isRead reports whether the model is sure to read a result's text. Some agents show it only the structured content.
func isRead(result gjson.Result) bool {
	return result.Get("content").IsArray() && !result.Get("structuredContent").Exists()
}

// hold notes that a result waits for the session, until it is delivered.
func (w *wrapper) hold(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[id] = false
}

// deliver writes an answer with its additions, and tells the session what became of them. An agent ignores the answer to a call
// that it has cancelled, so that gets none.
func (w *wrapper) deliver(link *rpc.Conn, id string, answer []byte, added mcpapp.Addition) {
	w.mu.Lock()
	cancelled := w.held[id]
	delete(w.held, id)
	w.mu.Unlock()
	texts := added.Texts
	if added.Report != nil {
		texts = append(texts, string(jsonx.Marshal(added.Report)))
	}
	whole := !cancelled
	for _, text := range texts {
		edited, err := sjson.SetRawBytes(answer, "result.content.-1", jsonx.Marshal(jsonx.Object{}.With("type", "text").With("text", text)))
		if whole = whole && err == nil; whole {
			answer = edited
		}
	}
	if written := w.toAgent(answer); added.Ticket != 0 {
		_ = link.Notify(mcpapp.MethodWritten, mcpapp.Receipt{Ticket: added.Ticket, Written: written && whole}) // or else it is unsure
	}
}

// tellUser repeats a report on standard error, since the model may never see it.
func (w *wrapper) tellUser(r *mcpapp.Report) {
	if r.Page != "" {
		fmt.Fprintf(w.Stderr, "easel: the app %q is at %s\n", r.App, r.Page)
	}
	if r.Forward != "" {
		fmt.Fprintln(w.Stderr, "From another machine, first run:", r.Forward)
	}
	if r.Problem != "" {
		fmt.Fprintf(w.Stderr, "easel: %q: %s\n", r.App, r.Problem)
	}
}
