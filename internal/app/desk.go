package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cli/browser"

	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/mcpserver"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tables"
	"github.com/easel/easel/internal/web"
	"github.com/easel/easel/ui"
)

// reconnectGrace is how long a tab that is open from before a restart may take to come back.
const reconnectGrace = 2500 * time.Millisecond

const toolsPath = "/mcp"

// ToolsURL returns where a session that is being served answers MCP.
func ToolsURL(info store.Info) string {
	return fmt.Sprintf("http://127.0.0.1:%d%s", info.Port, toolsPath)
}

// A Desk is one open session with its page.
type Desk struct {
	opts    Options
	store   *store.Store
	session *session.Session
	host    *exthost.Host
	feeds   *tables.Service
	chat    *chat.Chat // nil unless Easel runs the agent
	routes  map[string]http.Handler

	ctx    context.Context
	cancel context.CancelFunc
	// shown is set once this process has had something to show.
	shown atomic.Bool

	mu     sync.Mutex
	server *web.Server // nil until the page is needed
	// tabsBy is when a tab from before a restart will have reconnected, if there is one.
	tabsBy time.Time
}

func (a *App) newDesk(st *store.Store) (*Desk, error) {
	d := &Desk{opts: a.opts, store: st, routes: map[string]http.Handler{toolsPath: a.Tools.Handler()}}
	if err := d.load(a.Tools); err != nil {
		return nil, errors.Join(fmt.Errorf("open session %q: %w", st.Info().Name, err), st.Close())
	}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	// A stored session may have a tab open, which is trying to reconnect.
	if st.Resumed() {
		d.tabsBy = time.Now().Add(reconnectGrace)
		if _, err := d.Link(); err != nil {
			return nil, errors.Join(err, d.close())
		}
	}
	d.host.Start()
	return d, nil
}

func (d *Desk) load(tools *mcpserver.Server) (err error) {
	if d.session, err = session.Open(d.store); err != nil {
		return err
	}
	d.feeds = tables.New(d.session, d.Folders())
	runtime := d.opts.Extensions
	runtime.ReservedTools, runtime.LogDir = mcpserver.ToolNames(), logDir(runtime, d.store.Info().ID)
	d.host, err = exthost.New(exthost.Config{
		Session: d.session, Store: d.store, Page: d, Extensions: runtime, ThemeScript: ui.CanvasTheme,
		Changed: func(change extension.Change) {
			if change.Tools {
				tools.OfferTools(d.host.Extensions.Tools())
			}
		},
	})
	if err != nil {
		return err
	}
	return d.loadChat(tools)
}

// Session returns the desk's session.
func (d *Desk) Session() *session.Session { return d.session }

// Info describes the session, with its port once the page is served.
func (d *Desk) Info() store.Info { return d.store.Info() }

// Host returns the session's extensions and canvases.
func (d *Desk) Host() *exthost.Host { return d.host }

// Chrome returns the browser that the user named for taking pictures, if any.
func (d *Desk) Chrome() string { return d.opts.Chrome }

// Origin serves the page, if it is not served yet, and returns its origin.
func (d *Desk) Origin() (string, error) {
	link, err := d.Link()
	origin, _, _ := strings.Cut(link, "/#")
	return origin, err
}

func (d *Desk) served(conversation string) bool {
	return slices.Contains(d.store.Info().Conversations, conversation)
}

// Link serves the page, if it is not served yet, and returns the link that can view and click.
func (d *Desk) Link() (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server == nil {
		if err := d.serve(); err != nil {
			return "", err
		}
		fmt.Fprintln(d.opts.Stderr, "Easel is at", d.ownerLink())
	}
	return web.Link(d.server.Port(), d.store.Info().Tokens.Viewer), nil
}

func (d *Desk) ownerLink() string {
	info := d.store.Info()
	return web.Link(info.Port, info.Tokens.Owner)
}

func (d *Desk) serve() error {
	if err := d.ctx.Err(); err != nil {
		return errors.New("the session is closed")
	}
	info := d.store.Info()
	cfg := web.Config{Session: d.session, Host: d.host, Chat: d.chat, Folders: d.Folders(), Tables: d.feeds, Routes: d.routes, Tokens: info.Tokens, Port: cmp.Or(d.opts.Port, info.Port), HTMLNetwork: d.opts.HTMLNetwork}
	cfg.Export = export.Source{Session: d.session, Info: info, Tables: d.feeds, Folders: cfg.Folders}
	server, err := web.Listen(cfg)
	if err != nil && cfg.Port != 0 && (d.opts.Port == 0 || d.opts.AnyPort) {
		d.warn(fmt.Sprintf("The page has a new address, because its port is not free (%v).", err))
		cfg.Port, d.tabsBy = 0, time.Time{}
		server, err = web.Listen(cfg)
	}
	if err != nil && cfg.Port != 0 {
		return fmt.Errorf("serve the page: %w; choose another --port, or leave it out", err)
	} else if err != nil {
		return fmt.Errorf("serve the page: %w", err)
	}
	if err := d.store.SetPort(server.Port()); err != nil {
		return errors.Join(err, server.Close())
	}
	d.server = server
	return nil
}

// Show opens the browser, the first time that it is called, unless a tab is connected. The page must be served.
func (d *Desk) Show() {
	if d.shown.Swap(true) || d.opts.NoOpen {
		return
	}
	d.mu.Lock()
	ctx, cancel := context.WithDeadline(d.ctx, d.tabsBy)
	d.mu.Unlock()
	// Nothing waits for this goroutine: some launchers return only when the browser exits.
	go func() {
		defer cancel()
		if d.session.AwaitPage(ctx) || d.ctx.Err() != nil {
			return
		}
		if err := browser.OpenURL(d.ownerLink()); err != nil {
			fmt.Fprintf(d.opts.Stderr, "easel: could not open a browser (%v); open the link above yourself\n", err)
		}
	}()
}

func (d *Desk) stopServing() error {
	d.mu.Lock()
	server := d.server
	d.server = nil
	d.mu.Unlock()
	if server == nil {
		return nil
	}
	return server.Close()
}

func (d *Desk) close() error {
	d.cancel()
	if d.chat != nil {
		d.chat.Close()
	}
	err := d.stopServing()
	d.host.Close()
	d.feeds.Close()
	return errors.Join(err, d.settleFiles(), d.store.Close())
}
