package web

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
)

// closeUnreadable closes a socket whose session cannot be loaded, and gives the reason.
const closeUnreadable websocket.StatusCode = 4500

const (
	maxCloseReason = 120
	// A page that takes longer than this to accept one event is dropped. It reconnects when it can.
	writeTimeout = time.Minute
	// maxRequestBytes leaves room for a message that is too long to be refused with the reason.
	maxRequestBytes = 16 << 20
)

func (h handler) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := accept(w, r)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already
	access := h.Access()
	token, ok := admit(r, conn, append(access.pages(), h.Tickets.Valid()...))
	if !ok {
		return
	} else if !isAmong(token, access.pages()) {
		h.redeem(r.Context(), conn, token)
		return
	}
	role := page.Viewer
	if query := r.URL.Query(); query.Has("capture") || query.Has("canvas") {
		role = page.Observer
	} else if isAmong(token, access.owners()) {
		role = page.Owner
	}
	service, err := h.Page()
	if err != nil {
		_ = conn.Close(closeUnreadable, excerpt.Start(err.Error(), maxCloseReason))
		return
	}
	conn.SetReadLimit(maxRequestBytes)

	client := service.Connect(role)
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

// redeem gives a page the link that its ticket stands for, with which it connects again.
func (h handler) redeem(ctx context.Context, conn *websocket.Conn, ticket string) {
	if link, ok := h.Tickets.Redeem(ticket); !ok {
		_ = conn.Close(closeUnauthorized, "the link has been used")
	} else if conn.Write(ctx, websocket.MessageText, page.Replaced.Event(link)) == nil {
		_ = conn.Close(websocket.StatusNormalClosure, "")
	}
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
