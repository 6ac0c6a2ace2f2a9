package gateway

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/lazy"
)

// ErrTaken is returned for a name that another process has mounted.
var ErrTaken = errors.New("another process has this name")

var validName = lazy.Regexp(`^[a-z0-9][a-z0-9-]{0,62}$`)

type mount struct{ http.Handler }

// Mount has requests for a name come to a handler, through any of the user's Easels. A name is in lower-case letters, digits
// and hyphens. Mounting it again in this process replaces the handler, and the earlier unmount then does nothing.
func (g *Gateway) Mount(name string, h http.Handler) (unmount func(), err error) {
	if !validName().MatchString(name) {
		return nil, fmt.Errorf("%q cannot be mounted", name)
	}
	m := &mount{h}
	add := func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.mounts[name] = m
	}
	if g.cfg.Home == "" {
		add()
	} else if err := g.folder.locked(func() error {
		if port := g.folder.portOf(name); port != g.own.port && g.serves(port, name) {
			return ErrTaken
		}
		if err := os.WriteFile(g.folder.path("names", name), []byte(strconv.Itoa(g.own.port)), 0o600); err != nil {
			return err
		}
		add()
		return nil
	}); err != nil {
		return nil, err
	}
	return func() {
		g.mu.Lock()
		current := g.mounts[name] == m
		if current {
			delete(g.mounts, name)
		}
		g.mu.Unlock()
		if current {
			g.release(name)
		}
	}, nil
}

func (g *Gateway) mounted(name string) *mount {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.mounts[name]
}

// serves reports whether the process on a port has mounted a name.
func (g *Gateway) serves(port int, name string) bool {
	if port == 0 {
		return false
	}
	conn, err := g.secret.dial(g.ctx, port, name)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func (g *Gateway) release(name string) { g.forget(name, g.own.port) }

// forget removes the note of a name, if that still has a port. One that is left behind misleads nobody.
func (g *Gateway) forget(name string, port int) {
	if g.cfg.Home == "" || g.folder.portOf(name) != port {
		return
	}
	_ = g.folder.locked(func() error {
		if g.folder.portOf(name) != port || g.mounted(name) != nil || port != g.own.port && isOpen(port) {
			return nil
		}
		return os.Remove(g.folder.path("names", name))
	})
}

func isOpen(port int) bool {
	conn, err := net.DialTimeout("tcp4", fmt.Sprintf("127.0.0.1:%d", port), patience)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// sweep forgets the names of processes that were killed.
func (g *Gateway) sweep() {
	for _, name := range g.folder.names() {
		if g.ctx.Err() == nil {
			g.forget(name, g.folder.portOf(name))
		}
	}
}

// Serves reports whether a process has mounted a name.
func (g *Gateway) Serves(name string) bool {
	return g.mounted(name) != nil || g.cfg.Home != "" && validName().MatchString(name) && g.serves(g.folder.portOf(name), name)
}

// Find returns a name with a prefix that a process has mounted, or "".
func (g *Gateway) Find(prefix string) string {
	g.mu.Lock()
	own := slices.Collect(maps.Keys(g.mounts))
	g.mu.Unlock()
	if i := slices.IndexFunc(own, func(name string) bool { return strings.HasPrefix(name, prefix) }); i >= 0 {
		return own[i]
	} else if g.cfg.Home == "" {
		return ""
	}
	for _, name := range g.folder.names() {
		if strings.HasPrefix(name, prefix) && g.serves(g.folder.portOf(name), name) {
			return name
		}
	}
	return ""
}

// Route serves a request with the handler that is mounted under a name, in this process or another. If there is none, or
// that process has ended, it calls absent.
func (g *Gateway) Route(w http.ResponseWriter, r *http.Request, name string, absent http.HandlerFunc) {
	if m := g.mounted(name); m != nil {
		m.ServeHTTP(w, r)
		return
	}
	port := 0
	if g.cfg.Home != "" && validName().MatchString(name) && !visitOf(r).forwarded {
		port = g.folder.portOf(name)
	}
	if port == 0 {
		absent(w, r)
		return
	}
	forward := httputil.ReverseProxy{
		Transport: g.client, FlushInterval: -1, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.RawQuery = "http", fmt.Sprintf("127.0.0.1:%d", port), r.URL.RawQuery
			p.Out.Header.Set(entryHeader, g.signEntry(Entry(r)))
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if _, unreached := errors.AsType[dialError](err); unreached {
				absent(w, r)
			} else {
				Fail(w, r, "Easel ended before it had answered.", http.StatusBadGateway)
			}
		},
	}
	forward.ServeHTTP(w, r)
}

// Fail answers a request that may succeed later. An EventSource tries again after a broken connection, but never after an error
// status, so it gets the first.
func Fail(w http.ResponseWriter, r *http.Request, why string, status int) {
	if strings.HasPrefix(r.Header.Get("Accept"), "text/event-stream") {
		panic(http.ErrAbortHandler)
	}
	http.Error(w, why, status)
}

// A dialError says that nothing of a request was sent.
type dialError struct{ error }

func (g *Gateway) newClient() *http.Transport {
	return &http.Transport{
		DisableCompression: true, MaxIdleConnsPerHost: 16,
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			_, number, _ := net.SplitHostPort(address)
			port, _ := strconv.Atoi(number)
			conn, err := g.secret.dial(ctx, port, "")
			if err != nil {
				return nil, dialError{err}
			}
			return conn, nil
		},
	}
}
