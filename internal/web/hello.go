package web

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/easel/easel/internal/gateway"
	"github.com/easel/easel/ui"
)

const (
	// closeUnauthorized closes a socket whose hello has a wrong token.
	closeUnauthorized websocket.StatusCode = 4401

	helloTimeout = 10 * time.Second
)

// A proof is the first message on a socket whose address has a "challenge". The page sends a token only if the proof shows
// that the server knows it, since another user of the machine can take a port while it is free.
type proof struct {
	// Entry is where the request first reached Easel.
	Entry string `json:"entry"`
	// Proofs has the HMAC-SHA256 of the entry, a space and the challenge, under each token that the socket takes.
	Proofs [][]byte `json:"proofs"`
	// Build names the page that goes with this server.
	Build string `json:"build"`
}

// A hello is the page's first message.
type hello struct {
	Token string `json:"token"`
}

// admit returns the one of the tokens that a socket presents. If there is none, it closes the socket.
func admit(r *http.Request, conn *websocket.Conn, tokens []string) (token string, ok bool) {
	ctx, cancel := context.WithTimeout(r.Context(), helloTimeout)
	defer cancel()
	if challenge := r.URL.Query().Get("challenge"); challenge != "" {
		p := proof{Entry: gateway.Entry(r), Proofs: [][]byte{}, Build: ui.Build}
		for _, token := range tokens {
			if token != "" {
				mac := hmac.New(sha256.New, []byte(token))
				mac.Write([]byte(p.Entry + " " + challenge))
				p.Proofs = append(p.Proofs, mac.Sum(nil))
			}
		}
		if wsjson.Write(ctx, conn, p) != nil {
			return "", false
		}
	}
	var first hello
	if wsjson.Read(ctx, conn, &first) != nil {
		return "", false
	}
	if !isAmong(first.Token, tokens) {
		_ = conn.Close(closeUnauthorized, "wrong token")
		return "", false
	}
	return first.Token, true
}

// accept leaves the check of the origin to the door, which knows of proxies.
func accept(w http.ResponseWriter, r *http.Request) (*websocket.Conn, error) {
	return websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
}
