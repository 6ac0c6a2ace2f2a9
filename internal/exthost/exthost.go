// Package exthost joins extensions to a session.
//
// It gives each open canvas a tab, an origin and a place in the store; shows what extensions log and
// queues what they send; and runs their hooks and events around the agent's prompts and tool calls, so
// that every front treats them alike.
package exthost

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

// startupWait is how long after the start an agent is kept waiting for extensions to say what they offer.
const startupWait = 2 * time.Second

// A Page is where the user sees the session.
type Page interface {
	// Origin serves the page, if it is not served yet, and returns its origin.
	Origin() (string, error)
	// Show brings the page before the user, if this is the first thing to show and no tab is open.
	Show()
}

// Config configures a [Host].
type Config struct {
	Session *session.Session
	Store   *store.Store
	Page    Page
	// Extensions configures the runtime. The host fills in SessionID, Canvases and Host.
	Extensions extension.Config
	// ThemeScript runs first in every canvas document.
	ThemeScript []byte
	// Changed, if set, is called as [extension.Host.Changed] is.
	Changed func(extension.Change)
}

// A Host is safe for concurrent use.
type Host struct {
	Extensions *extension.Manager
	Canvases   *canvas.Registry
	Installs   *Installs

	cfg     Config
	panels  *panels
	chat    Chat // nil outside a chat
	readyBy time.Time
	// briefings counts the changes to what an agent should be told.
	briefings atomic.Int64
	// worked is set if the agent has done something since it was last idle.
	worked atomic.Bool

	mu       sync.Mutex
	attached []extension.HookText // for the user's next message
}

// New returns a host with the session's stored canvases, which runs nothing until [Host.Start].
func New(cfg Config) (*Host, error) {
	h := &Host{cfg: cfg}
	h.worked.Store(true)
	h.panels = &panels{host: h, byID: map[string]*panel{}, origins: origins{filepath.Join(cfg.Extensions.Home, "origins")}}
	h.Canvases = canvas.NewRegistry(canvas.Config{Observer: h.panels})
	runtime := cfg.Extensions
	runtime.SessionID, runtime.Canvases, runtime.Host = cfg.Store.Info().ID, h.Canvases, guests{h}
	h.Extensions = extension.New(runtime)
	h.Installs = newInstalls(h)
	h.panels.events = h.Extensions.CanvasEvents()
	if err := h.panels.restore(); err != nil {
		return nil, err
	}
	// A page that outlived an earlier process must learn even that there is nothing.
	cfg.Session.Publish("catalog", h.Canvases.Catalog())
	h.publishExtensions()
	return h, nil
}

// Start finds the extensions, and starts those that cannot stay idle. It does not wait for them.
func (h *Host) Start() {
	h.readyBy = time.Now().Add(startupWait)
	h.Extensions.Start()
	h.Installs.refresh()
}

// Ready waits until the extensions have started, but only in the first moments after [Host.Start].
func (h *Host) Ready(ctx context.Context) {
	if time.Now().Before(h.readyBy) {
		ctx, cancel := context.WithDeadline(ctx, h.readyBy)
		defer cancel()
		_ = h.Extensions.Wait(ctx) // what comes late rides on a later result
	}
}

// Close ends every extension. Open canvases stay in the store, and come back with the session.
func (h *Host) Close() {
	h.Installs.close()
	h.panels.close()
	h.Extensions.Close(context.Background())
}

// A listing is an extension as the page's launcher shows it.
type listing struct {
	extension.Info
	Dir string `json:"dir"`
}

func (h *Host) publishExtensions() {
	list := []listing{}
	for _, info := range h.Extensions.List() {
		list = append(list, listing{info, info.Dir})
	}
	h.cfg.Session.Publish("extensions", list)
}
