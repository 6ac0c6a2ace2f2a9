package web

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/coder/websocket"

	"github.com/easel/easel/internal/page"
)

// linkApps serves the link of a wrapped server.
func linkApps(w http.ResponseWriter, r *http.Request, p *page.Service) {
	conn, err := accept(w, r)
	if err != nil {
		return // Accept has answered
	}
	p.Apps.Serve(r.Context(), streamOf(r.Context(), conn))
}

// DialApps returns a link to the session on a port, which lasts until ctx ends.
func DialApps(ctx context.Context, port int, token string) (io.ReadWriteCloser, error) {
	conn, _, err := websocket.Dial(ctx, Loopback(port)+"/apps", &websocket.DialOptions{ //nolint:bodyclose // Dial does
		HTTPHeader: http.Header{"Authorization": {"Bearer " + token}},
		HTTPClient: &http.Client{Transport: &http.Transport{}},
	})
	if err != nil {
		return nil, fmt.Errorf("reach the session: %w", err)
	}
	return streamOf(ctx, conn), nil
}

// A stream closes at once, since the other end may have stopped.
type stream struct {
	io.ReadWriter
	conn *websocket.Conn
}

func streamOf(ctx context.Context, conn *websocket.Conn) stream {
	return stream{websocket.NetConn(ctx, conn, websocket.MessageBinary), conn}
}

func (s stream) Close() error { return s.conn.CloseNow() }
