package wrap

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/safe"
)

// A session that is restarted, or started with the wrapper, may have views of this server. It is looked for this often.
const (
	rejoinTries    = 10
	rejoinInterval = time.Second
)

// A sessionLink is the connection to the session that shows the apps, when there is one.
type sessionLink struct {
	// finishing has the results that wait for the session.
	finishing safe.Group
	// joining is held while a link is made.
	joining sync.Mutex

	mu        sync.Mutex
	conn      *rpc.Conn
	stream    io.Closer
	rejoining bool
}

func (s *sessionLink) current() *rpc.Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conn
}

func (s *sessionLink) drop(conn *rpc.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if conn != nil && s.conn == conn {
		s.conn = nil
		_ = s.stream.Close() // it may be closed already
	}
}

// close waits for a link that is being made, whose context must have ended.
func (s *sessionLink) close() {
	s.joining.Lock()
	defer s.joining.Unlock()
	s.drop(s.current())
}

// join returns the link, and makes one if there is none.
func (w *wrapper) join(ctx context.Context, needed bool) (*rpc.Conn, error) {
	s := &w.session
	s.joining.Lock()
	defer s.joining.Unlock()
	if conn := s.current(); conn != nil || ctx.Err() != nil {
		return conn, ctx.Err()
	}
	stream, err := w.Join(ctx, needed)
	if err != nil {
		return nil, err
	}
	conn := rpc.New(stream, stream)
	s.mu.Lock()
	s.conn, s.stream = conn, stream
	s.mu.Unlock()
	safe.Go(func() {
		serving, cancel := context.WithCancel(ctx)
		_ = conn.Serve(func(r rpc.Request) { safe.Go(func() { w.answer(serving, conn, r) }) }, func([]byte) {}) // the session has ended
		cancel()
		s.drop(conn)
		w.rejoin(ctx)
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	return conn, conn.Notify(mcpapp.MethodHello, w.Identity)
}

// rejoin looks for a running session for a while, in the background, if the server has apps.
func (w *wrapper) rejoin(ctx context.Context) {
	s := &w.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rejoining || s.conn != nil || !w.tools.hasApps() {
		return
	}
	s.rejoining = true
	safe.Go(func() {
		for try := 0; try < rejoinTries && ctx.Err() == nil; try++ {
			if _, err := w.join(ctx, false); err == nil {
				break
			}
			select {
			case <-time.After(rejoinInterval):
			case <-ctx.Done():
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.rejoining = false
	})
}

// answer serves one of the session's requests.
func (w *wrapper) answer(ctx context.Context, conn *rpc.Conn, r rpc.Request) {
	var names [1]string
	var request mcpapp.Request
	switch {
	case r.Method == mcpapp.MethodTool && json.Unmarshal(r.Params, &names) == nil:
		conn.Reply(r, rawOrNull(w.tool(ctx, names[0]).Raw), nil)
	case r.Method == mcpapp.MethodRequest && json.Unmarshal(r.Params, &request) == nil:
		result, err := w.own.call(ctx, request.Method, request.Params)
		failure, fromServer := errors.AsType[*rpc.Error](err)
		if err != nil && !fromServer {
			failure = &rpc.Error{Code: rpc.InternalError, Message: err.Error()}
		}
		conn.Reply(r, rawOrNull(result.Raw), failure)
	default:
		conn.Reply(r, nil, &rpc.Error{Code: rpc.MethodNotFound, Message: "this wrapper does not know " + r.Method})
	}
}

func rawOrNull(text string) json.RawMessage {
	if !json.Valid([]byte(text)) {
		return json.RawMessage("null")
	}
	return json.RawMessage(text)
}

func ask(ctx context.Context, conn *rpc.Conn, method string, params, result any) error {
	answer, err := conn.Call(ctx, method, params)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, result)
}
