package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/web"
)

const (
	// knockTime is how long an agent's Easel may take to serve its session for a wrapper.
	knockTime     = 3 * time.Second
	knockInterval = 10 * time.Millisecond
)

var errNoSession = errors.New("the agent has no running session")

// A Wrapper finds the session that is to show a wrapped server's apps: that of the agent which started this process, or else one
// of its own. It is safe for concurrent use.
type Wrapper struct {
	Options Options
	// Fault, if set, is why there can be no session.
	Fault error

	mu  sync.Mutex
	own *App
}

// Join returns a link to the session. Unless needed is set, it starts nothing.
func (h *Wrapper) Join(ctx context.Context, needed bool) (io.ReadWriteCloser, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.Fault != nil {
		return nil, h.Fault
	}
	if h.own == nil {
		if info, found := h.agentsSession(ctx, needed); found {
			return web.DialApps(ctx, info.Port, info.Tokens.Caller)
		} else if !needed {
			return nil, errNoSession
		}
		opts := h.Options
		opts.Alone, opts.Extensions.SessionOnly = true, true
		var err error
		if h.own, err = Start(opts); err != nil {
			return nil, err
		}
	}
	s := h.own.Current()
	if _, err := s.Link(); err != nil {
		return nil, err
	}
	return web.DialApps(ctx, s.Info().Port, s.Info().Tokens.Caller)
}

// Close ends the session of its own, if it has one.
func (h *Wrapper) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.own == nil {
		return nil
	}
	return h.own.Close()
}

// agentsSession looks for the session of the chat that runs the agent, or of the Easel that the agent has started. That one has
// no port until it has shown something, so with knock it is asked to take one.
func (h *Wrapper) agentsSession(ctx context.Context, knock bool) (store.Info, bool) {
	running := h.Options.Project.Running()
	if len(running) == 0 && !knock {
		return store.Info{}, false
	}
	servedBy := func(pids ...int) (store.Info, bool) {
		i := slices.IndexFunc(running, func(l store.Located) bool { return l.Err == nil && slices.Contains(pids, l.Process) })
		if i < 0 {
			return store.Info{}, false
		}
		return running[i].Info, true
	}
	if info, found := servedBy(bridge.Ancestors()...); found {
		return info, true
	}
	sibling, found := bridge.Sibling()
	if !found {
		return store.Info{}, false
	} else if info, found := servedBy(sibling); found || !knock {
		return info, found
	}
	note := knockFile(h.Options, sibling)
	defer os.Remove(note)
	if err := errors.Join(os.MkdirAll(filepath.Dir(note), 0o700), os.WriteFile(note, nil, 0o600)); err != nil || sendKnock(sibling) != nil {
		return store.Info{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, knockTime)
	defer cancel()
	for tick := time.Tick(knockInterval); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return store.Info{}, false
		}
		running = h.Options.Project.Running()
		if info, found := servedBy(sibling); found {
			return info, true
		}
	}
}

// knockFile shows a process that a knock is from an Easel with the same home.
func knockFile(opts Options, pid int) string {
	return filepath.Join(opts.Project.Home(), "knock-"+strconv.Itoa(pid))
}

// answerKnock serves the session for a wrapper.
func (a *App) answerKnock() {
	if _, err := os.Stat(knockFile(a.opts, os.Getpid())); err != nil {
		return
	}
	if _, err := a.Current().Link(); err != nil {
		slog.Warn("a wrapped server's apps cannot be shown in this session", "error", err)
	}
}
