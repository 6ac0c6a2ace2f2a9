package mcpapp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// A link is the connection to one wrapper.
type link struct {
	*Service
	conn    *rpc.Conn
	running safe.Group
	// Guarded by the service's mutex.
	server      Server
	calls       []*view
	unconfirmed map[int]*turn.Delivery
	tickets     int
}

// Serve answers a wrapper until it leaves or ctx ends.
func (s *Service) Serve(ctx context.Context, stream io.ReadWriteCloser) {
	l := &link{Service: s, conn: rpc.New(stream, stream), unconfirmed: map[int]*turn.Delivery{}}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { stream.Close() })
	_ = l.conn.Serve(func(r rpc.Request) { l.handle(ctx, r) }, func([]byte) {}) // however it ended, the wrapper is gone
	cancel()
	l.running.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.links = slices.DeleteFunc(s.links, func(other *link) bool { return other == l })
	for _, delivery := range l.unconfirmed {
		delivery.Done(turn.Unknown)
	}
	for _, v := range l.calls {
		v.Cancelled = "Its server ended before the call did."
		s.change(v)
	}
	s.publish()
}

// linkOf returns the link to a view's server, or nil. It needs the mutex.
func (s *Service) linkOf(v *view) *link {
	for _, l := range slices.Backward(s.links) {
		if l.server.Key == v.Server.Key {
			return l
		}
	}
	return nil
}

func (l *link) handle(ctx context.Context, r rpc.Request) {
	switch r.Method {
	case MethodHello:
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.server == (Server{}) && json.Unmarshal(r.Params, &l.server) == nil {
			l.links = append(l.links, l)
			l.publish()
		}
	case MethodWritten:
		var receipt Receipt
		if json.Unmarshal(r.Params, &receipt) == nil {
			l.takeReceipt(receipt)
		}
	case MethodOpen:
		l.running.Go(func() { answer(ctx, l.conn, r, l.open) })
	case MethodFinish:
		l.running.Go(func() { answer(ctx, l.conn, r, l.finish) })
	default:
		l.conn.Reply(r, nil, &rpc.Error{Code: rpc.MethodNotFound, Message: "this Easel does not know " + r.Method})
	}
}

func answer[Params, Result any](ctx context.Context, conn *rpc.Conn, r rpc.Request, run func(context.Context, Params) (Result, error)) {
	result, err := safe.Call(func() (result Result, err error) {
		var params Params
		if err := json.Unmarshal(r.Params, &params); err != nil {
			return result, err
		}
		return run(ctx, params)
	})
	if err != nil {
		conn.Reply(r, nil, &rpc.Error{Code: rpc.InternalError, Message: err.Error()})
	} else {
		conn.Reply(r, result, nil)
	}
}

func (l *link) open(ctx context.Context, c Content) (id string, err error) {
	if _, err := l.cfg.Page.Link(); err != nil {
		return "", err
	}
	v, err := l.begin(Content{Tool: c.Tool, Arguments: c.Arguments})
	if err != nil {
		return "", err
	}
	l.cfg.Page.Show()
	l.running.Go(func() { l.load(ctx, v) })
	return v.id(), nil
}

func (l *link) begin(c Content) (*view, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	v, err := l.add(l.server, c)
	if err == nil {
		l.calls = append(l.calls, v)
	}
	return v, err
}

// load reads a view's document from its server.
func (l *link) load(ctx context.Context, v *view) {
	defer close(v.loaded)
	r, err := readResource(ctx, l.request, v.tool().Resource())
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		err = l.mount(v)
	}
	if err != nil {
		v.Problem = err.Error()
		l.change(v)
	} else if v.Resource = r.Digest; l.resources[r.Digest] != nil {
		l.change(v)
	} else if l.views[v.id()] == v {
		l.resources[r.Digest] = r
		l.change(v, r.record())
	}
}

func (l *link) request(ctx context.Context, method string, params any) (gjson.Result, error) {
	result, err := l.conn.Call(ctx, MethodRequest, Request{method, jsonx.Marshal(params)})
	if errors.Is(err, rpc.ErrClosed) {
		err = errNotConnected
	}
	return gjson.ParseBytes(result), err
}

// end gives a call's view its ending. It returns nil if the call has none.
func (l *link) end(e Ending) *view {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.calls, func(v *view) bool { return v.id() == e.View })
	if i < 0 {
		return nil
	}
	v := l.calls[i]
	l.calls = slices.Delete(l.calls, i, i+1)
	v.Result, v.Cancelled = e.Result, e.Cancelled
	l.change(v)
	return v
}

func (l *link) finish(ctx context.Context, e Ending) (a Addition, _ error) {
	if v := l.end(e); v != nil && e.Result != nil {
		a.Report = l.report(ctx, v)
	}
	if e.Read {
		a.Texts, a.Ticket = l.collect(ctx)
	}
	return a, nil
}

func (l *link) report(ctx context.Context, v *view) *Report {
	awaitClosed(ctx, v.loaded)
	r := &Report{App: v.tool().Title()}
	now, cancel := context.WithCancel(ctx)
	cancel()
	directions, needed := l.cfg.Page.Directions(now)
	if l.cfg.Turn.Mode() != turn.Chat { // whose agent sees no link
		r.Page, _ = l.cfg.Page.Link() // it has been served
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if v.Problem != "" {
		r.Problem = fmt.Sprint("The user cannot see this app. ", v.Problem)
	}
	if needed && r.Page != "" && !directions.Chosen && !l.directed {
		r.Forward, r.Note, l.directed = directions.Forward, directions.Note(), true
	}
	return r
}

// collect takes what is to go with a result.
func (l *link) collect(ctx context.Context) (texts []string, ticket int) {
	var delivery *turn.Delivery
	if l.cfg.Alone {
		now, cancel := context.WithDeadline(ctx, time.Time{})
		defer cancel()
		if delivery, _ = l.cfg.Turn.Next(now, session.Wait{Background: true, Budget: turn.PromptBudget}); delivery != nil {
			delivery.Prepare(ctx)
			texts = append(texts, "The user wrote on the Easel page:\n"+delivery.Text)
		}
	}
	if delivery == nil {
		delivery = l.cfg.Turn.AppContextOnly()
	}
	if texts = append(texts, delivery.Context...); len(texts) == 0 {
		return nil, 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tickets++
	l.unconfirmed[l.tickets] = delivery
	return texts, l.tickets
}

func (l *link) takeReceipt(r Receipt) {
	l.mu.Lock()
	delivery := l.unconfirmed[r.Ticket]
	delete(l.unconfirmed, r.Ticket)
	l.mu.Unlock()
	if delivery != nil && r.Written {
		delivery.Done(turn.Delivered)
	} else if delivery != nil {
		delivery.Done(turn.NotSent)
	}
}
