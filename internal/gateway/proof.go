package gateway

import (
	"bufio"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// proofHost is the Host of a request for a proof. No browser can be led to it.
	proofHost   = "gateway.invalid"
	proofHeader = "Easel-Proof"
	// patience is how long a process may take to prove itself.
	patience = 2 * time.Second
)

var errUnproved = errors.New("it is not one of this user's Easels")

type secret string

func (s secret) sign(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(s))
	mac.Write([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(mac.Sum(nil))
}

// prove answers a challenge, unless it asks about a name that is not mounted here. The proof covers the address that the
// request came to, so a stranger gains nothing by passing a challenge on.
func (g *Gateway) prove(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if name := query.Get("name"); name == "" || g.mounted(name) != nil {
		w.Header().Set(proofHeader, g.secret.sign("proof", Conn(r).LocalAddr().String(), query.Get("challenge")))
	}
	w.WriteHeader(http.StatusNoContent)
}

// dial returns a connection to an Easel that knows the secret, and that has mounted a name if one is given.
func (s secret) dial(ctx context.Context, port int, name string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp4", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	// A name is a secret too, so it is asked about only once the other side is known.
	if err = s.challenge(conn, ""); err == nil && name != "" {
		err = s.challenge(conn, name)
	}
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (s secret) challenge(conn net.Conn, name string) error {
	challenge := rand.Text()
	query := url.Values{"challenge": {challenge}, "name": {name}}
	if _, err := fmt.Fprintf(conn, "GET /?%s HTTP/1.1\r\nHost: %s\r\n\r\n", query.Encode(), proofHost); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 4<<10)), nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !hmac.Equal([]byte(response.Header.Get(proofHeader)), []byte(s.sign("proof", conn.RemoteAddr().String(), challenge))) {
		return errUnproved
	}
	return nil
}
