package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cli/browser"

	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/web"
)

// reconnectGrace is how long a tab that is open from before a restart may take to come back.
const reconnectGrace = 2500 * time.Millisecond

// A server is a port on loopback, and the session that it leads to.
type server struct {
	http    http.Server
	port    int
	session atomic.Pointer[OpenSession]
	serving safe.Group
}

type connKey struct{}

// Link serves the page, if it is not served yet, and returns the link that can view and click.
func (s *OpenSession) Link() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return "", errors.New("the session is closed")
	}
	if s.server == nil {
		if err := s.serve(); err != nil {
			return "", err
		}
		fmt.Fprintln(s.opts.Stderr, "Easel is at", s.ownerLink())
	}
	return web.Link(s.server.port, s.Info().Tokens.Viewer), nil
}

// Origin serves the page, if it is not served yet, and returns its origin.
func (s *OpenSession) Origin() (string, error) {
	link, err := s.Link()
	origin, _, _ := strings.Cut(link, "/#")
	return origin, err
}

func (s *OpenSession) ownerLink() string { return web.Link(s.Info().Port, s.Info().Tokens.Owner) }

func (s *OpenSession) serve() error {
	port := cmp.Or(s.opts.Port, s.Info().Port)
	listener, err := net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil && port != 0 && (s.opts.Port == 0 || s.opts.AnyPort) {
		s.warn(fmt.Sprintf("The page has a new address, because its port is not free (%v).", err))
		port, s.tabsBy = 0, time.Time{}
		listener, err = net.Listen("tcp4", "127.0.0.1:0")
	}
	if err != nil && port != 0 {
		return fmt.Errorf("serve the page: %w; choose another --port, or leave it out", err)
	} else if err != nil {
		return fmt.Errorf("serve the page: %w", err)
	}
	srv := &server{port: listener.Addr().(*net.TCPAddr).Port}
	if err := s.store.SetPort(srv.port); err != nil {
		return errors.Join(err, listener.Close())
	}
	srv.session.Store(s)
	srv.http.ReadHeaderTimeout = 10 * time.Second
	srv.http.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	srv.http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { srv.session.Load().serveHTTP(w, r) })
	srv.serving.Go(func() {
		if err := srv.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("the page is no longer served", "error", err)
		}
	})
	s.server = srv
	return nil
}

// serveHTTP ties a request to the session's life: it ends with the session, whose closing waits for it.
func (s *OpenSession) serveHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		http.Error(w, "The session is closed.", http.StatusServiceUnavailable)
		return
	}
	s.requests.Add(1)
	s.mu.Unlock()
	defer s.requests.Done()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.ctx, func() {
		cancel()
		r.Context().Value(connKey{}).(net.Conn).Close() // or a client that has stopped reading would hold it up
	})()
	s.handler.ServeHTTP(w, r.WithContext(ctx))
}

// takeServer has another session's port lead to this one, which is not yet shared.
func (s *OpenSession) takeServer(from *OpenSession) {
	from.mu.Lock()
	defer from.mu.Unlock()
	s.server = from.server
	s.shown.Store(true)
	s.server.session.Store(s)
}

// stopServing disconnects every page, and returns when their requests have ended.
func (s *OpenSession) stopServing() (err error) {
	s.mu.Lock()
	s.cancel()
	srv := s.server
	s.mu.Unlock()
	if srv != nil && srv.session.Load() == s {
		err = srv.http.Close()
		srv.serving.Wait()
	}
	s.requests.Wait()
	return err
}

// Show opens the browser, the first time that it is called, unless a tab is connected. The page must be served.
func (s *OpenSession) Show() {
	if !s.shown.Swap(true) {
		s.openUnless(s.Session.AwaitPage)
	}
}

// Summon serves the page, and opens the browser unless a tab with the owner's link is connected.
func (s *OpenSession) Summon() error {
	if _, err := s.Link(); err != nil {
		return err
	}
	s.shown.Store(true)
	s.openUnless(s.Session.AwaitOwner)
	return nil
}

func (s *OpenSession) openUnless(connected func(context.Context) bool) {
	if s.opts.NoOpen {
		return
	}
	s.mu.Lock()
	ctx, cancel := context.WithDeadline(s.ctx, s.tabsBy)
	s.mu.Unlock()
	// Nothing waits for this goroutine: some launchers return only when the browser exits.
	safe.Go(func() {
		defer cancel()
		if connected(ctx) || s.ctx.Err() != nil {
			return
		}
		if err := browser.OpenURL(s.ownerLink()); err != nil {
			fmt.Fprintf(s.opts.Stderr, "easel: could not open a browser (%v); open the link above yourself\n", err)
		}
	})
}
