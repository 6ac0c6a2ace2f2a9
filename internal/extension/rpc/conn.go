// Package rpc speaks JSON-RPC 2.0 in Content-Length frames with a process that cannot be relied on.
//
// Stray output between frames is skipped, frames are capped, and no write blocks: a peer that stops
// reading fills a bounded queue and then gets errors. Parameters and results pass through as the
// bytes that were sent, so the members of a schema or an input keep their order.
package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
)

// Error codes of JSON-RPC 2.0.
const (
	MethodNotFound = -32601
	InvalidParams  = -32602
	InternalError  = -32603
)

// How many bytes may already be waiting when a message joins the queue. Notifications give way first.
const (
	queueLimit        = MaxFrame
	notificationLimit = 8 << 20
)

var (
	// ErrClosed means that the connection ended before an answer came.
	ErrClosed = errors.New("the connection closed")
	// ErrBacklog means that the peer has stopped reading, and the message was not sent.
	ErrBacklog = errors.New("the process is not reading its input")
)

// An Error is a failure as it travels on the wire.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// A Request is a call from the peer. A notification has no ID.
type Request struct {
	ID     json.RawMessage `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
}

type incoming struct {
	Request
	Result json.RawMessage `json:"result"`
	Error  *Error          `json:"error"`
}

type outgoing struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  any             `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// A Conn is one end of a connection. Nothing moves until [Conn.Serve] runs.
type Conn struct {
	r      io.Reader
	w      io.WriteCloser
	queued chan struct{}
	closed chan struct{}

	mu      sync.Mutex
	queue   []byte
	lastID  int
	pending map[string]chan incoming
}

// New returns a connection that reads r and writes w. Closing w must interrupt a write in progress.
func New(r io.Reader, w io.WriteCloser) *Conn {
	return &Conn{r: r, w: w, queued: make(chan struct{}, 1), closed: make(chan struct{}), pending: map[string]chan incoming{}}
}

// Serve runs the connection until reading ends, closes the writer, and returns why it ended.
// It passes each request to handle, in order, and output that is no message to stray.
// No answer is read while either runs, so they must not wait for the peer.
func (c *Conn) Serve(handle func(Request), stray func([]byte)) error {
	var writer safe.Group
	writer.Go(c.write)
	defer writer.Wait()
	defer c.w.Close()
	defer close(c.closed)

	frames := scanner{r: bufio.NewReaderSize(c.r, 16<<10), stray: stray}
	for {
		body, err := frames.next()
		if err != nil {
			return err
		}
		var msg incoming
		switch err := json.Unmarshal(body, &msg); {
		case err != nil, msg.Method == "" && msg.Result == nil && msg.Error == nil:
			stray(body)
		case msg.Method != "":
			c.dispatch(msg.Request, handle)
		default:
			if answer := c.take(string(msg.ID)); answer != nil {
				answer <- msg
			}
		}
	}
}

// dispatch has a request handled, and fails it if that panics.
func (c *Conn) dispatch(req Request, handle func(Request)) {
	_, err := safe.Call(func() (any, error) {
		handle(req)
		return nil, nil
	})
	if err != nil {
		c.Reply(req, nil, &Error{Code: InternalError, Message: err.Error()})
	}
}

func (c *Conn) write() {
	for {
		select {
		case <-c.closed:
			return
		case <-c.queued:
		}
		c.mu.Lock()
		batch := c.queue
		c.queue = nil
		c.mu.Unlock()
		if _, err := c.w.Write(batch); err != nil {
			return
		}
	}
}

func (c *Conn) send(msg outgoing, limit int) error {
	msg.Version = "2.0"
	body := jsonx.Marshal(msg)
	if len(body) > MaxFrame {
		return tooLarge(len(body))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) > limit {
		return ErrBacklog
	}
	c.queue = appendFrame(c.queue, body)
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return nil
}

// take removes a call from those that wait for an answer.
func (c *Conn) take(id string) chan incoming {
	c.mu.Lock()
	defer c.mu.Unlock()
	answer := c.pending[id]
	delete(c.pending, id)
	return answer
}

// Call sends a request and waits for its result. A failure reported by the peer is an [*Error].
func (c *Conn) Call(ctx context.Context, method string, params any) (json.RawMessage, error) {
	answer := make(chan incoming, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.pending[id] = answer
	c.mu.Unlock()
	defer c.take(id)

	if err := c.send(outgoing{ID: json.RawMessage(id), Method: method, Params: params}, queueLimit); err != nil {
		return nil, err
	}
	var msg incoming
	select {
	case msg = <-answer:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.closed:
		if len(answer) == 0 {
			return nil, ErrClosed
		}
		msg = <-answer
	}
	if msg.Error != nil {
		return nil, msg.Error
	}
	return msg.Result, nil
}

// Notify sends a message that has no answer.
func (c *Conn) Notify(method string, params any) error {
	return c.send(outgoing{Method: method, Params: params}, notificationLimit)
}

// Reply answers req with result, or with failure if that is not nil. It does nothing for a
// notification, or for a peer that is not reading.
func (c *Conn) Reply(req Request, result any, failure *Error) {
	if req.ID == nil {
		return
	}
	if failure == nil {
		if result == nil {
			result = json.RawMessage("null")
		}
		err := c.send(outgoing{ID: req.ID, Result: result}, queueLimit)
		if err == nil {
			return
		}
		failure = &Error{Code: InternalError, Message: err.Error()}
	}
	_ = c.send(outgoing{ID: req.ID, Error: failure}, queueLimit)
}

// Busy reports whether a call awaits its answer.
func (c *Conn) Busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.pending) > 0
}
