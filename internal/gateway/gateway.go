// Package gateway puts all of a user's Easels behind one port, with no daemon.
//
// Each process serves a port of its own, and mounts handlers there under names, which it notes in a folder that they share.
// One of them also holds the shared port, and forwards each request to the process that has its name. It keeps no state, so when
// it ends the next simply takes the port.
//
// A port that is free can be taken by another user of the machine. So no process forwards to a port, or gives out a link to one,
// before whoever answers there has proved that it knows the user's secret.
//
// The holder may be another release. What they must agree on is the folder's files, the proof and the entry header.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"sync"

	"github.com/easel/easel/internal/safe"
)

// Config describes a process's part.
type Config struct {
	// Home is the folder that the user's Easels share. Without one, this process stands alone and writes nothing.
	Home string
	// Port is the process's own. Unless Exact is set, any other will do if it is taken or 0.
	Port  int
	Exact bool
	// Suspends lets Ctrl-Z stop the process, once it has handed the shared port on. Otherwise it goes on running.
	Suspends bool
	// Handler returns what serves every request, on the process's own port and on the shared one.
	Handler func(*Gateway) http.Handler
	// Moved is told when the shared port has had to change, and Evicted is set if this process found a stranger on it.
	Moved func(evicted bool)
}

// A Gateway is one process's part. It is safe for concurrent use.
type Gateway struct {
	cfg     Config
	folder  folder
	secret  secret
	own     *server
	handler http.Handler
	client  *http.Transport

	ctx     context.Context
	cancel  context.CancelFunc
	running safe.Group

	sharing sync.Once

	mu     sync.Mutex
	owner  string
	shared int // 0 while there is no holder that has proved itself
	// settled is closed unless the shared port is changing hands.
	settled chan struct{}
	mounts  map[string]*mount
}

// Listen serves the process's own port. The caller must call [Gateway.Close].
func Listen(cfg Config) (*Gateway, error) {
	g := &Gateway{cfg: cfg, settled: make(chan struct{}), mounts: map[string]*mount{}}
	k := newKeys()
	if cfg.Home != "" {
		var err error
		g.folder = folderIn(cfg.Home)
		if k, err = g.folder.changeKeys(func(*keys) {}); err != nil {
			return nil, err
		}
	}
	g.secret, g.owner = k.Secret, k.Owner
	listeners, err := listenLoopback(cfg.Port)
	if err != nil && !cfg.Exact {
		listeners, err = listenAnywhere(func() int { return 0 })
	}
	if err != nil {
		return nil, err
	}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	g.client, g.own = g.newClient(), &server{port: portOf(listeners[0])}
	g.handler = cfg.Handler(g)
	g.serve(g.ctx, g.own, listeners)
	return g, nil
}

// OwnPort returns the port that leads to this process alone.
func (g *Gateway) OwnPort() int { return g.own.port }

// Port joins the others, if the process has not yet, and returns the port for a link: the shared one, unless its holder does not
// answer.
func (g *Gateway) Port() int {
	if g.cfg.Home == "" {
		return g.own.port
	}
	g.sharing.Do(func() { g.running.Go(g.share) })
	g.mu.Lock()
	settled := g.settled
	g.mu.Unlock()
	select {
	case <-settled:
	case <-g.ctx.Done():
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shared == 0 {
		return g.own.port
	}
	return g.shared
}

// OwnerToken returns the token that opens every session. It changes when a stranger has had the shared port.
func (g *Gateway) OwnerToken() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cfg.Home != "" {
		g.owner = cmp.Or(OwnerToken(g.cfg.Home), g.owner) // a folder that was deleted takes nothing back
	}
	return g.owner
}

// OwnerToken returns the token that opens every session of a home, or "" if none has been served.
func OwnerToken(home string) string {
	k, _ := folderIn(home).readKeys()
	return k.Owner
}

// Owns reports whether a port is the shared one, or that of one of the user's Easels. It connects to none.
func (g *Gateway) Owns(port int) bool {
	if port == g.own.port || g.cfg.Home == "" {
		return port == g.own.port
	}
	k, _ := g.folder.readKeys() // without them, no port is shared
	return port == k.Port || slices.ContainsFunc(g.folder.names(), func(name string) bool { return g.folder.portOf(name) == port })
}

// Name returns a name for something, which is always the same for this user, and which nobody else can guess.
func (g *Gateway) Name(of string) string { return g.secret.sign("name", of)[:24] }

// Close stops serving, and lets the next process take the shared port. Closing twice is harmless.
func (g *Gateway) Close() error {
	g.cancel()
	g.sharing.Do(func() {})
	g.running.Wait()
	err := g.own.close()
	g.client.CloseIdleConnections()
	g.mu.Lock()
	mounts := g.mounts
	g.mounts = map[string]*mount{}
	g.mu.Unlock()
	for name := range mounts {
		g.release(name)
	}
	return err
}

// A Status is what a program that serves nothing can learn of the shared port.
type Status struct {
	// Port is the one that was saved, or 0. Held is set if an Easel of this user answers there.
	Port int
	Held bool
	// Taken is set if any other program answers there.
	Taken bool
	// Socket is the path of the Unix socket at which the holder answers too.
	Socket string
}

// Inspect looks at the shared port of a home.
func Inspect(ctx context.Context, home string) (Status, error) {
	f := folderIn(home)
	k, err := f.readKeys()
	if errors.Is(err, errNoKeys) {
		return Status{Socket: f.socket()}, nil
	} else if err != nil {
		return Status{}, fmt.Errorf("read %s: %w", filepath.Join(string(f), keysFile), err)
	}
	conn, err := k.Secret.dial(ctx, k.Port, "")
	if err == nil {
		conn.Close()
	}
	return Status{Port: k.Port, Held: err == nil, Taken: err != nil && k.Port != 0 && isOpen(k.Port), Socket: f.socket()}, nil
}
