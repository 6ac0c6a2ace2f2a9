package web

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
)

const (
	// closeUnauthorized closes a socket whose hello has a wrong token.
	closeUnauthorized websocket.StatusCode = 4401

	helloTimeout = 10 * time.Second
	// A page that takes longer than this to accept one event is dropped. It reconnects when it can.
	writeTimeout = time.Minute
	// maxRequestBytes leaves room for a message that is too long to be refused with the reason.
	maxRequestBytes = 16 << 20
)

func (h handler) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already
	token, err := readHello(r.Context(), conn)
	role := page.Viewer
	switch owner := sameToken(token, h.Tokens.Owner); {
	case err != nil:
		return
	case !owner && !sameToken(token, h.Tokens.Viewer):
		_ = conn.Close(closeUnauthorized, "wrong token")
		return
	case r.URL.Query().Has("capture"):
		role = page.Observer
	case owner:
		role = page.Owner
	}
	conn.SetReadLimit(maxRequestBytes)

	client := h.Page.Connect(role)
	defer client.Close()
	var writer safe.Group
	defer writer.Wait()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	writer.Go(func() {
		defer cancel()
		writeEvents(ctx, conn, client)
	})
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			return
		}
		if err := client.Handle(ctx, message); err != nil {
			_ = conn.Close(websocket.StatusInvalidFramePayloadData, err.Error())
			return
		}
	}
}

// A hello is the page's first message.
type hello struct {
	Token string `json:"token"`
}

func readHello(ctx context.Context, conn *websocket.Conn) (token string, err error) {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	var first hello
	err = wsjson.Read(ctx, conn, &first)
	return first.Token, err
}

// writeEvents sends a page its events until the connection ends.
func writeEvents(ctx context.Context, conn *websocket.Conn, client *page.Client) {
	for {
		events, err := client.Next(ctx)
		if err != nil {
			return
		}
		for _, event := range events {
			ctx, cancel := context.WithTimeout(ctx, writeTimeout)
			err := conn.Write(ctx, websocket.MessageText, event)
			cancel()
			if err != nil {
				return
			}
		}
	}
}
