package gateway

import (
	"context"
	"crypto/hmac"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/easel/easel/internal/safe"
)

// entryHeader tells a process where a request that is forwarded to it came in, with a signature.
const entryHeader = "Easel-Entry"

// listenLoopback takes a port on both loopback addresses, since a browser tries ::1 first for a name under localhost.
func listenLoopback(port int) ([]net.Listener, error) {
	v4, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	v6, err := net.Listen("tcp6", net.JoinHostPort("::1", strconv.Itoa(portOf(v4))))
	if err == nil {
		return []net.Listener{v4, v6}, nil
	}
	// Where the machine has no ::1, nobody else can listen there either.
	if probe, none := net.Listen("tcp6", "[::1]:0"); none == nil {
		return nil, errors.Join(err, probe.Close(), v4.Close())
	}
	return []net.Listener{v4}, nil
}

func listenAnywhere(pick func() int) (listeners []net.Listener, err error) {
	for range 50 {
		if listeners, err = listenLoopback(pick()); err == nil {
			break
		}
	}
	return listeners, err
}

func portOf(l net.Listener) int { return l.Addr().(*net.TCPAddr).Port }

type server struct {
	http    http.Server
	port    int
	serving safe.Group
}

// A visit is how a request came.
type visit struct {
	conn      net.Conn
	entry     string
	forwarded bool
}

type visitKey struct{}

func visitOf(r *http.Request) visit { return r.Context().Value(visitKey{}).(visit) }

// Conn returns the connection that a request came on.
func Conn(r *http.Request) net.Conn { return visitOf(r).conn }

// Entry returns where a request first reached one of the user's Easels: a port's number, or "socket".
func Entry(r *http.Request) string { return visitOf(r).entry }

// Direct reports whether a request was made to this process's own port.
func (g *Gateway) Direct(r *http.Request) bool { return Entry(r) == strconv.Itoa(g.own.port) }

func (g *Gateway) serve(ctx context.Context, s *server, listeners []net.Listener) {
	s.http.Handler, s.http.ReadHeaderTimeout = http.HandlerFunc(g.serveHTTP), 10*time.Second
	s.http.BaseContext = func(net.Listener) context.Context { return ctx }
	s.http.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		v := visit{conn: conn, entry: "socket"}
		if local, ok := conn.LocalAddr().(*net.TCPAddr); ok {
			v.entry = strconv.Itoa(local.Port)
		}
		return context.WithValue(ctx, visitKey{}, v)
	}
	for _, l := range listeners {
		s.serving.Go(func() {
			if err := s.http.Serve(l); !errors.Is(err, http.ErrServerClosed) {
				slog.Error("the page is no longer served", "address", l.Addr(), "error", err)
			}
		})
	}
}

func (s *server) close() error {
	defer s.serving.Wait()
	return s.http.Close()
}

func (g *Gateway) serveHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Host == proofHost {
		g.prove(w, r)
		return
	}
	if entry, _, _ := strings.Cut(r.Header.Get(entryHeader), " "); entry != "" {
		if hmac.Equal([]byte(r.Header.Get(entryHeader)), []byte(g.signEntry(entry))) {
			r = r.WithContext(context.WithValue(r.Context(), visitKey{}, visit{Conn(r), entry, true}))
		}
		r.Header.Del(entryHeader)
	}
	g.handler.ServeHTTP(w, r)
}

func (g *Gateway) signEntry(entry string) string { return entry + " " + g.secret.sign("entry", entry) }
