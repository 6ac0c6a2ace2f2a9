package web

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
)

const (
	closeUnauthorized websocket.StatusCode = 4401

	helloTimeout = 10 * time.Second
	// A page that takes longer than this to accept one event is dropped. It reconnects when it can.
	writeTimeout = time.Minute
	// maxRequestBytes leaves room for a message that is too long to be refused with the reason.
	maxRequestBytes = 16 << 20
)

// A socket is one connected page.
type socket struct {
	conn    *websocket.Conn
	page    *session.Page
	replies chan reply
}

type reply struct {
	Type  string       `json:"type"`
	ID    string       `json:"id"`
	Error *fault.Error `json:"error,omitempty"`
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	if !s.enter() {
		return
	}
	defer s.active.Done()
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	token, err := readHello(ctx, conn)
	if err != nil {
		return
	}
	owner := sameToken(token, s.cfg.Tokens.Owner)
	if !owner && !sameToken(token, s.cfg.Tokens.Viewer) {
		_ = conn.Close(closeUnauthorized, "wrong token")
		return
	}
	conn.SetReadLimit(maxRequestBytes)

	sock := &socket{conn: conn, page: s.cfg.Session.Connect(owner), replies: make(chan reply, 64)}
	defer sock.page.Disconnect()
	var writer sync.WaitGroup
	writer.Go(func() {
		defer cancel()
		sock.write(ctx)
	})
	s.read(ctx, sock)
	cancel()
	writer.Wait()
}

func readHello(ctx context.Context, conn *websocket.Conn) (token string, err error) {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	var hello struct {
		Token string `json:"token"`
	}
	err = wsjson.Read(ctx, conn, &hello)
	return hello.Token, err
}

// read handles the page's requests in order, until the connection ends.
func (s *Server) read(ctx context.Context, sock *socket) {
	for {
		_, data, err := sock.conn.Read(ctx)
		if err != nil {
			return
		}
		req := request{page: sock.page, body: data}
		if err := json.Unmarshal(data, &req); err != nil {
			_ = sock.conn.Close(websocket.StatusInvalidFramePayloadData, "a request must be a JSON object")
			return
		}
		if handle := s.requests[req.Type]; handle != nil {
			err = handle(req)
		} else {
			err = fault.New(fault.InvalidArgument, "This Easel does not know the request %q. Reload the page.", req.Type)
		}
		sock.reply(ctx, req.ID, err)
	}
}

func (sock *socket) reply(ctx context.Context, id string, err error) {
	if id == "" {
		return
	}
	r := reply{Type: "reply", ID: id}
	if err != nil {
		r.Error = fault.From(err)
	}
	select {
	case sock.replies <- r:
	case <-ctx.Done():
	}
}

// write sends events and replies until the connection ends. A reply follows the events that its request caused.
func (sock *socket) write(ctx context.Context) {
	for {
		var batch [][]byte
		select {
		case <-sock.page.Ready():
			batch = sock.page.Events()
		case r := <-sock.replies:
			batch = append(sock.page.Events(), jsonx.Marshal(r))
		case <-ctx.Done():
			return
		}
		for _, message := range batch {
			ctx, cancel := context.WithTimeout(ctx, writeTimeout)
			err := sock.conn.Write(ctx, websocket.MessageText, message)
			cancel()
			if err != nil {
				return
			}
		}
	}
}
