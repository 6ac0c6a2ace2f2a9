// Package web serves a session's page: its files, and the WebSocket that carries events to it and
// requests from it.
//
// It listens on loopback only, and every route passes through one guard. The files are the same for
// everyone; all else needs a token. The page's travels in the link's fragment and then in the socket's
// first message, never in a cookie or a request line.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tables"
	"github.com/easel/easel/ui"
)

// Config configures a [Server].
type Config struct {
	Session *session.Session
	Host    *exthost.Host
	// Chat is nil unless Easel runs the agent.
	Chat   *chat.Chat
	Tokens store.Tokens
	// Export saves the session as a file.
	Export export.Source
	// Folders are where the files that a surface names may lie.
	Folders files.Folders
	Tables  *tables.Service
	// Routes are served to programs that hold the caller's token, by their [http.ServeMux] patterns.
	Routes map[string]http.Handler
	// Port is the port to listen on; by default, any that is free.
	Port int
	// HTMLNetwork lets html components reach the network.
	HTMLNetwork bool
}

// A Server serves one session.
type Server struct {
	cfg      Config
	port     int
	http     *http.Server
	requests map[string]handler
	cancel   context.CancelFunc

	mu     sync.Mutex // orders additions to active before Close's wait
	closed bool
	active sync.WaitGroup
}

// Listen starts a server. The caller must call [Server.Close].
func Listen(cfg Config) (*Server, error) {
	listener, err := net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%d", cfg.Port))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{cfg: cfg, port: listener.Addr().(*net.TCPAddr).Port, cancel: cancel, requests: sessionRequests(cfg.Session, cfg.Tables)}
	maps.Copy(s.requests, surfaceRequests(cfg))
	maps.Copy(s.requests, dataRequests(cfg.Tables))
	maps.Copy(s.requests, exportRequests(cfg.Export))
	maps.Copy(s.requests, hostRequests(cfg.Host))
	maps.Copy(s.requests, chatRequests(cfg.Chat))
	maps.Copy(s.requests, installRequests(cfg.Host.Installs))
	s.http = &http.Server{
		Handler:           guard(s.port, s.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	s.active.Go(func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("the page is no longer served", "error", err)
		}
	})
	return s, nil
}

func (s *Server) routes() http.Handler {
	files := ui.Files()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "index.html")
	})
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
	})
	mux.HandleFunc("GET /frame", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", framePolicy(s.cfg.HTMLNetwork))
		http.ServeFileFS(w, r, files, "frame.html")
	})
	mux.HandleFunc("GET /ws", s.serveSocket)
	mux.HandleFunc("POST /rows", s.serveRows)
	mux.Handle("GET /export", s.forCallers(serveExport(s.cfg.Export)))
	for pattern, handler := range s.cfg.Routes {
		mux.Handle(pattern, s.forCallers(handler))
	}
	return mux
}

// forCallers asks for the caller's token: as a bearer token or, from clients that take only a URL, in the query.
func (s *Server) forCallers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.URL.Query().Get("token"))
		if !sameToken(token, s.cfg.Tokens.Caller) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this needs the session's caller token, which `easel serve` prints", http.StatusUnauthorized)
			return
		}
		if s.enter() {
			defer s.active.Done()
			next.ServeHTTP(w, r)
		}
	})
}

// Port returns the port that the server listens on.
func (s *Server) Port() int { return s.port }

// Link returns the address of the page on a port, for the holder of a token.
func Link(port int, token string) string {
	return fmt.Sprintf("http://127.0.0.1:%d/#token=%s", port, token)
}

// Close disconnects every page, and returns when their requests have ended.
func (s *Server) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.cancel()
	err := s.http.Close()
	s.active.Wait()
	return err
}

// enter counts a request as active, unless the server is closing. net/http's Close waits for none.
func (s *Server) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.active.Add(1)
	}
	return !s.closed
}
