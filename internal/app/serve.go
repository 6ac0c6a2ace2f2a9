package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/easel/easel/internal/gateway"
	"github.com/easel/easel/internal/overview"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/web"
)

// A network is the process's ports, which it takes when a page is first needed and keeps from one session to the next.
type network struct {
	mu     sync.Mutex
	door   *web.Door // nil until then
	closed bool
}

// listen returns the process's door. If it has none yet, it tries for the port that a session had.
func (a *App) listen(port int) (web.Door, error) {
	n := &a.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return web.Door{}, errClosed
	} else if n.door != nil {
		return *n.door, nil
	}
	door := web.Door{Own: func(w http.ResponseWriter, r *http.Request) { a.Current().serveHTTP(w, r) }}
	cfg := gateway.Config{Port: cmp.Or(a.opts.Port, port), Exact: a.opts.Port != 0 && !a.opts.AnyPort, Moved: a.moved}
	cfg.Suspends = a.opts.Parent == nil // the page of an agent that is suspended stays in use
	if !a.opts.scripted() {
		cfg.Home = a.opts.Project.Home()
	}
	cfg.Handler = func(g *gateway.Gateway) http.Handler {
		door.Gateway = g
		door.Stored = func(w http.ResponseWriter, r *http.Request, key string) { a.serveStored(door, w, r, key) }
		return door
	}
	g, err := gateway.Listen(cfg)
	if err != nil && cfg.Exact {
		return web.Door{}, fmt.Errorf("serve the page: %w; choose another --port, or leave it out", err)
	} else if err != nil {
		return web.Door{}, fmt.Errorf("serve the page: %w", err)
	}
	if err = door.MountAssets(); err == nil && a.opts.PublicURL != "" {
		err = door.Admit(a.opts.PublicURL)
	}
	if err != nil {
		return web.Door{}, errors.Join(fmt.Errorf("serve the page: %w", err), g.Close())
	}
	n.door = &door
	return door, nil
}

func (n *network) close() error {
	n.mu.Lock()
	door := n.door
	n.closed = true
	n.mu.Unlock()
	if door == nil {
		return nil
	}
	return door.Gateway.Close()
}

func (a *App) moved(evicted bool) {
	s := a.Current()
	if evicted {
		s.warn("The page has a new address, because another program has taken its port.")
	}
	// The first link is printed when the session is served, which may be what waits for this.
	safe.Go(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.unmount != nil && s.ctx.Err() == nil {
			s.announce()
		}
	})
}

var errClosed = errors.New("the session is closed")

// Link serves the page, if it is not served yet, and returns the link that can view and click.
func (s *OpenSession) Link() (string, error) {
	origin, err := s.served()
	if err != nil {
		return "", err
	}
	info := s.Info()
	return web.Link(origin, info.Address(), info.Tokens.Viewer), nil
}

// Frame serves the page, and gives a handler an origin of its own, which is always the same for one key. It fails with
// [gateway.ErrTaken] if another process has that.
func (s *OpenSession) Frame(key string, h http.Handler) (f proxy.Frame, err error) {
	if _, err := s.served(); err != nil {
		return f, err
	}
	f.Name = s.door.Gateway.Name(key)
	f.Local = fmt.Sprintf("http://%s.localhost:%d", f.Name, s.door.Gateway.OwnPort())
	f.Close, err = s.door.MountFrame(f.Name, h)
	return f, err
}

// Owns serves the page, and reports whether a port is that of a page or frame of the user's Easels, which no frame may reach.
func (s *OpenSession) Owns(port int) (bool, error) {
	if _, err := s.served(); err != nil {
		return false, err
	}
	return port == s.port() || s.door.Gateway.Owns(port) || proxy.PortsIn(s.opts.Extensions.Home).Claimed(port), nil
}

// served serves the page, if it is not served yet, and returns the origin of its links.
func (s *OpenSession) served() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return "", errClosed
	}
	if s.unmount == nil {
		if err := s.serve(); err != nil {
			return "", err
		}
		s.announce()
		reporter := overview.Reporter{Session: s.Session, Store: s.store, Dir: s.opts.Extensions.Dir, Requested: s.opts.Requested}
		s.requests.Go(func() { reporter.Run(s.ctx) })
	}
	return s.origin(), nil
}

// LocalLink is [OpenSession.Link] for a browser on this machine, whatever proxy the user comes through.
func (s *OpenSession) LocalLink() (string, error) {
	_, err := s.served()
	info := s.Info()
	return web.Link(web.Loopback(info.Port), info.Address(), info.Tokens.Viewer), err
}

func (s *OpenSession) origin() string {
	port := s.port() // which is then held, even if a proxy stands before it
	return cmp.Or(s.opts.PublicURL, web.Loopback(port))
}

// port returns the one that the links, or the proxy that they name, lead to.
func (s *OpenSession) port() int {
	if own := s.door.Gateway.OwnPort(); own == s.opts.Port {
		return own
	}
	return s.door.Gateway.Port()
}

// OwnerLink returns the link that can also approve. The page must be served.
func (s *OpenSession) OwnerLink() string {
	return web.Link(s.origin(), s.Info().Address(), s.door.Gateway.OwnerToken())
}

// announce prints the owner's link, unless it is the one that was printed last.
func (s *OpenSession) announce() {
	if link := s.OwnerLink(); link != s.announced {
		s.announced = link
		fmt.Fprintln(s.opts.Stderr, "Easel is at", link)
	}
}

func (s *OpenSession) serve() (err error) {
	if s.door, err = s.app.listen(s.Info().Port); err != nil {
		return err
	}
	port, origin := s.door.Gateway.OwnPort(), ""
	if port == s.opts.Port {
		origin = web.Loopback(port)
	} else if s.opts.Port != 0 {
		s.warn(fmt.Sprintf("The page has a new address, because port %d is not free.", s.opts.Port))
		s.tabsBy = time.Time{}
	}
	if err := s.store.SetPort(port, cmp.Or(s.opts.PublicURL, origin)); err != nil {
		return err
	}
	s.unmount, err = s.door.MountSession(s.Info().Address(), http.HandlerFunc(s.serveHTTP))
	if errors.Is(err, gateway.ErrTaken) { // by a session that took over this one's links
		s.tabsBy = time.Time{}
		if err = s.store.RenewLinks(); err == nil {
			s.unmount, err = s.door.MountSession(s.Info().Address(), http.HandlerFunc(s.serveHTTP))
		}
	}
	return err
}

// access returns the tokens that open the session. It must be served.
func (s *OpenSession) access() web.Access {
	access := accessTo(s.Info(), s.door)
	if s.opts.scripted() { // it stands alone, and must not list the user's sessions
		access.All, access.Owner = "", access.All
	}
	return access
}

func accessTo(info store.Info, door web.Door) web.Access {
	return web.Access{All: door.Gateway.OwnerToken(), Owner: info.Tokens.Owner, Viewer: info.Tokens.Viewer, Caller: info.Tokens.Caller}
}

// serveHTTP ties a request to the session's life: it ends with the session, whose closing waits for it.
func (s *OpenSession) serveHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	if s.ctx.Err() != nil || s.unmount == nil {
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
		gateway.Conn(r).Close() // or a client that has stopped reading would hold it up
	})()
	s.handler.ServeHTTP(w, r.WithContext(ctx))
}

// stopServing disconnects every page, and returns when their requests have ended.
func (s *OpenSession) stopServing() {
	s.mu.Lock()
	s.cancel()
	unmount := s.unmount
	s.mu.Unlock()
	if unmount != nil {
		unmount()
	}
	s.requests.Wait()
}

// PortOf returns the port in the links of a session that another process is running.
func PortOf(ctx context.Context, project store.Project, info store.Info) int {
	if shared, _ := gateway.Inspect(ctx, project.Home()); shared.Held && info.Origin != web.Loopback(info.Port) {
		return shared.Port
	}
	return info.Port
}

// OwnerLinkOf returns the owner's link to a session that another process is running.
func OwnerLinkOf(ctx context.Context, project store.Project, info store.Info) string {
	origin := cmp.Or(info.Origin, web.Loopback(PortOf(ctx, project, info)))
	return web.Link(origin, info.Address(), cmp.Or(gateway.OwnerToken(project.Home()), info.Tokens.Owner))
}
