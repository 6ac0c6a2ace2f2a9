// Package page is what the page may ask and is told, with no transport in it.
//
// Both are JSON objects with a "type". The requests are listed in this package. The events are those of package
// session, every [session.Topic], and the [Reply]. The page's TypeScript types are generated from them.
package page

import (
	"context"
	"encoding/json"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/frames"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// A Service answers the pages of one session. For one that has ended, it needs only the session and its content.
type Service struct {
	Session *session.Session
	Host    *exthost.Host
	Turn    *turn.Dispatcher
	Frames  *frames.Service
	Apps    *mcpapp.Service
	Content
	// Chat is nil unless Easel runs the agent.
	Chat Chat
}

// A Role is what a page may do.
type Role int

// The roles.
const (
	// Viewer has the link that the agent sees. It can look and click.
	Viewer Role = iota
	// Owner has the link that Easel opens or prints, and can also approve.
	Owner
	// Observer is the page of a screenshot or of a popped-out canvas. It may ask and report problems, but not speak for the user.
	Observer
)

// ErrEnded is the error for a request that needs a running session.
var ErrEnded = fault.New("session_ended", "This session has ended, and can only be read.")

// maxSlowRequests bounds the requests of one page that run side by side.
const maxSlowRequests = 64

// A Reply answers the request with its id, after its effect is stored and its events are sent.
type Reply struct {
	Type   string       `json:"type" ts:"'reply'"`
	ID     string       `json:"id"`
	Result any          `json:"result,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
}

// A Client is one connected page. One goroutine may call [Client.Handle] while another calls [Client.Next].
type Client struct {
	*Service
	role    Role
	page    *session.Page
	replies chan Reply
	slow    errgroup.Group
	// lingering is closed when the last ordered request that was left running has ended. It is nil if none was.
	lingering chan struct{}
}

// Connect adds a page, whose first event is a snapshot. The caller must call [Client.Close].
func (s *Service) Connect(role Role) *Client {
	c := &Client{Service: s, role: role, replies: make(chan Reply, maxSlowRequests)}
	if role == Observer {
		c.page = s.Session.Observe()
	} else {
		c.page = s.Session.Connect(role == Owner)
	}
	c.slow.SetLimit(maxSlowRequests)
	return c
}

// Close waits for the page's requests, whose context must have ended, and removes it.
func (c *Client) Close() {
	_ = c.slow.Wait() // they reply with their errors
	c.page.Disconnect()
}

// Next returns the next events, as soon as there may be any. A reply follows the events that its request caused.
func (c *Client) Next(ctx context.Context) ([][]byte, error) {
	select {
	case <-c.page.Ready():
		return c.page.Events(), nil
	case r := <-c.replies:
		return append(c.page.Events(), jsonx.Marshal(r)), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// behind reports whether an ordered request is still running.
func (c *Client) behind() bool {
	select {
	case <-c.lingering:
		return false
	default:
		return c.lingering != nil
	}
}

// enqueue serves an ordered request after those before it, and lets queries and reports pass meanwhile.
func (c *Client) enqueue(serve func() error) {
	before, done := c.lingering, make(chan struct{})
	c.lingering = done
	c.slow.Go(func() error {
		defer close(done)
		if before != nil {
			<-before
		}
		return serve()
	})
}

// Handle serves one request, or starts to if it is slow. It fails only if the message is no request at all.
func (c *Client) Handle(ctx context.Context, message []byte) error {
	r := request{Client: c, body: message}
	if err := json.Unmarshal(message, &r.header); err != nil {
		return errors.New("a request must be a JSON object")
	}
	h, known := handlers()[r.Type]
	serve := func() error {
		result, err := safe.Call(func() (any, error) { return h.run(ctx, r) })
		r.reply(ctx, result, err)
		return nil
	}
	switch {
	case c.Session.Ended() && !h.reads:
		r.reply(ctx, nil, ErrEnded)
	case !known || h.needsChat && c.Chat == nil:
		r.reply(ctx, nil, fault.New(fault.InvalidArgument, "This Easel does not know the request %q. Reload the page.", r.Type))
	case c.role == Observer && !h.slow && r.Type != "problem":
		r.reply(ctx, nil, nil)
	case h.needsOwner && c.role != Owner:
		r.reply(ctx, nil, session.ErrNotOwner)
	case !h.slow && r.ID != "" && (c.behind() || h.lingers != nil && h.lingers(message)):
		c.enqueue(serve)
	case !h.slow:
		return serve()
	case !c.slow.TryGo(serve):
		r.reply(ctx, nil, fault.New(fault.LimitExceeded, "%d requests from this page are still running. Wait for some to end.", maxSlowRequests))
	}
	return nil
}
