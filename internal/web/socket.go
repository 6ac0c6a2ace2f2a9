package web

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/sync/errgroup"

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
	maxSlowRequests = 64
)

// A socket is one connected page.
type socket struct {
	conn    *websocket.Conn
	page    *session.Page
	owner   bool
	replies chan reply
	slow    errgroup.Group
	// captured is set for the page that capture_ui looks at. It may ask and report, but not speak for the user.
	captured bool
}

type reply struct {
	Type   string       `json:"type"`
	ID     string       `json:"id"`
	Result any          `json:"result,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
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

	sock := &socket{conn: conn, owner: owner, captured: r.URL.Query().Has("capture"), replies: make(chan reply, 64)}
	if sock.captured {
		sock.page = s.cfg.Session.Observe()
	} else {
		sock.page = s.cfg.Session.Connect(owner)
	}
	sock.slow.SetLimit(maxSlowRequests)
	defer sock.page.Disconnect()
	var writer sync.WaitGroup
	writer.Go(func() {
		defer cancel()
		sock.write(ctx)
	})
	s.read(ctx, sock)
	cancel()
	writer.Wait()
	_ = sock.slow.Wait() // they reply with their errors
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
		s.dispatch(ctx, sock, req)
	}
}

func (s *Server) dispatch(ctx context.Context, sock *socket, req request) {
	h, known := s.requests[req.Type]
	var result any
	var err error
	switch {
	case !known:
		err = fault.New(fault.InvalidArgument, "This Easel does not know the request %q. Reload the page.", req.Type)
	case sock.captured && !h.slow && req.Type != "problem":
	case h.approves && !sock.owner:
		err = fault.New(codeNotOwner, "This link can look and click, but not approve. Run `easel open` in the project to get one that can.")
	case !h.slow:
		result, err = h.run(ctx, req)
	case sock.slow.TryGo(func() error {
		result, err := h.run(ctx, req)
		sock.reply(ctx, req.ID, result, err)
		return nil
	}):
		return
	default:
		err = fault.New(fault.LimitExceeded, "%d requests from this page are still running. Wait for some to end.", maxSlowRequests)
	}
	sock.reply(ctx, req.ID, result, err)
}

func (sock *socket) reply(ctx context.Context, id string, result any, err error) {
	if id == "" {
		return
	}
	r := reply{Type: "reply", ID: id, Result: result}
	if err != nil {
		r.Result, r.Error = nil, fault.From(err)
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
