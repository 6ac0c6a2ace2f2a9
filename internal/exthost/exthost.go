// Package exthost joins extensions to a session.
//
// It gives each open canvas a tab, an origin and a place in the store, shows what extensions log and ask, and runs
// their slash commands and their hooks around tool calls. What they send to the agent goes through package turn.
package exthost

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/install"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

// startupWait is how long after the start an agent is kept waiting for extensions to say what they offer.
const startupWait = 2 * time.Second

// What pages are told. Each follows every snapshot, and comes again whenever it changes.
const (
	catalogChanged    session.Topic[[]canvas.Canvas]     = "catalog"
	extensionsChanged session.Topic[[]Listing]           = "extensions"
	canvasesChanged   session.Topic[[]Tab]               = "canvases"
	installsChanged   session.Topic[[]install.Pending]   = "installs"
	commandsChanged   session.Topic[[]extension.Command] = "commands"
)

// A Page is where the user sees the session.
type Page interface {
	// Link serves the page, if it is not served yet.
	Link() (string, error)
	// Frame serves the page too, and gives a handler an origin of its own, which is always the same for one key.
	Frame(key string, h http.Handler) (proxy.Frame, error)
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
	// Changed is called as [extension.Host.Changed] is.
	Changed func(extension.Change)
}

// A Host is safe for concurrent use.
type Host struct {
	Extensions *extension.Manager
	Canvases   *canvas.Registry
	Installs   *Installs
	// Dialogs has the extensions' questions for the user, and the agent's own.
	Dialogs *dialog.Service

	cfg          Config
	panels       *panels
	runtime      *runtimeHost
	commands     commands
	readyBy      time.Time
	offerVersion atomic.Int64
}

// New returns a host with the session's stored canvases, which runs nothing until [Host.Start].
func New(cfg Config) (*Host, error) {
	h := &Host{cfg: cfg, readyBy: time.Now().Add(startupWait)}
	h.runtime = &runtimeHost{host: h}
	h.panels = &panels{host: h, byID: map[string]*panel{}, ports: proxy.PortsIn(cfg.Extensions.Home)}
	h.Canvases = canvas.NewRegistry(canvas.Config{Observer: h.panels})
	runtime := cfg.Extensions
	runtime.SessionID, runtime.Canvases, runtime.Host = cfg.Store.Info().ID, h.Canvases, h.runtime
	h.Extensions = extension.New(runtime)
	h.Installs = newInstalls(h)
	h.Dialogs = dialog.New(cfg.Session, h.reveal)
	h.panels.events = h.Extensions.CanvasEvents()
	if err := h.panels.restore(); err != nil {
		return nil, err
	}
	// A page that outlived an earlier process must learn even that there is nothing.
	catalogChanged.Publish(cfg.Session, h.Canvases.Catalog())
	h.publishExtensions()
	h.publishCommands()
	h.commands.ctx, h.commands.cancel = context.WithCancel(context.Background())
	return h, nil
}

// Start finds the extensions, and starts those that cannot stay idle. It does not wait for them.
func (h *Host) Start() {
	h.Extensions.Start()
	h.Installs.refresh()
}

// Ready waits until the extensions have started, but only in the first moments of the session.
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
	h.commands.close()
	h.Dialogs.Close()
	h.panels.close()
	h.Extensions.Close(context.Background())
}

// A Listing is an extension as the page's launcher shows it.
type Listing struct {
	extension.Info
	Dir    string           `json:"dir"`
	Rights extension.Rights `json:"rights"`
}

func (h *Host) publishExtensions() {
	list := []Listing{}
	for _, info := range h.Extensions.List() {
		list = append(list, Listing{info, info.Dir, info.Rights})
	}
	extensionsChanged.Publish(h.cfg.Session, list)
}
