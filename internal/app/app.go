// Package app puts one running Easel together: it picks the session, opens it, serves its page when
// there is something to see, and takes it all down again.
package app

import (
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/mcpserver"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

// Options configure an [App].
type Options struct {
	Version string
	Mode    mcpserver.Mode
	// Bridge, if set, connects the agent that started this process. Only its Agent and Owner are needed,
	// and it decides the mode.
	Bridge  *bridge.Config
	Project store.Project
	// Session names the session. By default the project's latest is resumed if it can be.
	Session string
	// Port is the page's port; by default, the one that the session had last.
	Port int
	// AnyPort makes do with another port if Port is taken, for when no user is there to read an error.
	AnyPort bool
	// NoOpen keeps the browser from being opened.
	NoOpen bool
	// HTMLNetwork lets html components reach the network.
	HTMLNetwork bool
	// Chrome names the browser that capture_ui drives. By default one is looked for.
	Chrome string
	// Extensions configures the extension runtime, apart from what belongs to the session.
	Extensions extension.Config
	// Chat is for the mode of that name. See [Desk.StartChat].
	Chat chat.Options
	// Stderr is told the page's link, and whatever else the user should know.
	Stderr io.Writer
}

// An App is a running Easel. It is safe for concurrent use.
type App struct {
	opts Options
	// Tools is its MCP server.
	Tools *mcpserver.Server
	// bridge is nil unless the agent has one.
	bridge *bridge.Server

	mu   sync.Mutex
	desk *Desk
	// settled is set once the session can no longer be exchanged for the one of the agent's conversation.
	settled bool
}

// Start opens a session. For a new one it writes nothing and serves nothing yet. The caller must call [App.Close].
func Start(opts Options) (*App, error) {
	a := &App{opts: opts, settled: opts.Session != ""}
	a.Tools = mcpserver.New(a.bridged(mcpserver.Config{Version: opts.Version, Mode: opts.Mode, Desk: a.deskFor}))
	var err error
	if opts.Session != "" {
		a.desk, err = a.openNamed(opts.Session)
	} else {
		a.desk, err = a.resume(opts.Project.Resumable())
	}
	if err != nil {
		return nil, err
	}
	a.listenForBridge()
	return a, nil
}

func (a *App) openNamed(name string) (*Desk, error) {
	st, err := a.opts.Project.Open(name)
	if err != nil {
		return nil, err
	}
	return a.newDesk(st)
}

// resume opens a session that the user did not ask for by name. If that fails, the agent still gets a
// canvas, in a new session that says why.
func (a *App) resume(name string) (*Desk, error) {
	if name == "" {
		return a.newDesk(a.opts.Project.New())
	}
	desk, refusal := a.openNamed(name)
	if refusal == nil {
		return desk, nil
	}
	if _, unserved := errors.AsType[*net.OpError](refusal); unserved {
		return nil, refusal // a new session would fare no better
	}
	desk, err := a.newDesk(a.opts.Project.New())
	if err == nil && !errors.Is(refusal, store.ErrRunning) {
		desk.warn(fmt.Sprintf("This is a new session, because Easel could not %v.", refusal))
	}
	return desk, err
}

// Desk returns the session that the app is working on.
func (a *App) Desk() *Desk {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.desk
}

// Settle keeps the present session, whichever conversation an agent names. Call it once the session's
// address has been given out.
func (a *App) Settle() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.settled = true
}

// deskFor returns the desk for a tool call. If another session has served the first conversation that
// the agent names, and nothing has been shown in this one, it takes this one's place.
func (a *App) deskFor(conversation string) (mcpserver.Desk, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.settled && conversation != "" && !a.desk.shown.Load() && !a.desk.served(conversation) {
		if name := a.opts.Project.ByConversation(conversation); name != "" {
			a.exchange(name)
		}
	}
	if conversation != "" {
		a.settled = true
		if err := a.desk.session.SetConversation(conversation); err != nil {
			return nil, err
		}
	}
	return a.desk, nil
}

func (a *App) exchange(name string) {
	// The other session may need this one's port. If this one stays, its next link serves it again.
	_ = a.desk.stopServing() // the port is free whatever the error
	desk, err := a.openNamed(name)
	if err != nil {
		a.desk.warn(fmt.Sprintf("This is not the session of your conversation, because Easel could not %v.", err))
		return
	}
	if err := a.desk.close(); err != nil {
		desk.warn(fmt.Sprintf("The previous session did not close cleanly: %v.", err))
	}
	a.desk = desk
	a.Tools.OfferTools(desk.host.Extensions.Tools())
}

// Close stops serving and releases the session.
func (a *App) Close() error { return errors.Join(a.closeBridge(), a.Desk().close()) }

// warn tells the user, in the terminal and on the page.
func (d *Desk) warn(text string) {
	fmt.Fprintln(d.opts.Stderr, "easel:", text)
	_ = d.session.Notify(session.Notice{Level: session.Warning, Text: text, Ephemeral: true}) // only storing can fail
}
