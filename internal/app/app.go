// Package app puts one running Easel together: it picks the session, builds all that serves it, listens
// last, and takes it all down again.
package app

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/mcpserver"
	"github.com/easel/easel/internal/overview"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
)

// Options configure an [App].
type Options struct {
	Version string
	// Bridge, if set, connects the agent that started this process. Only its Agent and Owner are needed.
	Bridge  *bridge.Config
	Project store.Project
	// Parent is the agent's process, if that has started this one.
	Parent *bridge.Owner
	// Session names the session. By default it is the one that the parent had last or, with no parent, the project's latest.
	Session string
	// Alone starts a new session for a wrapped server whose agent has none.
	Alone bool
	// Requested is set if the user has just asked to see the session, so that an open tab goes to it.
	Requested bool
	// Port is the page's port; by default, the one that all of the user's sessions share.
	Port int
	// AnyPort makes do with another port if Port is taken, for when no user is there to read an error.
	AnyPort bool
	// PublicURL is the origin of a proxy in front of the port, from [web.ParseOrigin], or "". Links then lead there.
	PublicURL string
	// NoOpen keeps the browser from being opened.
	NoOpen bool
	// File, if set, is one file that surfaces may show wherever it lies.
	File string
	// HTMLNetwork lets html components reach the network.
	HTMLNetwork bool
	// Chrome names the browser that capture_ui drives. By default one is looked for.
	Chrome string
	// Extensions configures the extension runtime, apart from what belongs to the session.
	Extensions extension.Config
	// Chat, if set, has Easel run the agent. By default that is the user's last pick.
	Chat *chat.Options
	// Stderr is told the page's link, and whatever else the user should know.
	Stderr io.Writer
}

// mode returns how the user's messages reach the agent.
func (o Options) mode() turn.Mode {
	switch b := o.Bridge; {
	case o.Chat != nil:
		return turn.Chat
	case b == nil || !b.Agent.Bridge.Stays(b.Owner.Args):
		return turn.Waiting
	case b.Agent.Bridge.Route == agents.ByHolding:
		return turn.Holding
	}
	return turn.Bridged
}

// An App is a running Easel. It is safe for concurrent use.
type App struct {
	// MCP is its MCP server.
	MCP *mcpserver.Server

	opts Options
	// bridge is nil unless the agent has one.
	bridge  *bridge.Server
	current atomic.Pointer[OpenSession]
	network network
	// sessions lists all of the user's.
	sessions *overview.Service
	// stopKnocks ends the wait for wrappers.
	stopKnocks func()
	called     atomic.Bool // by the agent on the standard streams

	// switching is held while the current session is replaced. No HTTP request waits for it, since closing a
	// session waits for its requests.
	switching sync.Mutex
	// pinned is set once the session stays, whichever conversation the agent names.
	pinned bool
}

// Start opens a session. For a new one outside a chat, it writes nothing and serves nothing yet. The caller
// must call [App.Close].
func Start(opts Options) (*App, error) {
	a := &App{opts: opts, pinned: opts.Session != ""}
	a.sessions = &overview.Service{Project: opts.Project, Remove: a.removeStored, Save: a.exportStored}
	if opts.Chat != nil && opts.Chat.Agent == "" {
		a.opts.Chat = &chat.Options{Agents: opts.Chat.Agents, Agent: chat.LastPick(opts.Extensions.Home)}
	}
	a.MCP = mcpserver.New(mcpserver.Config{
		Version: opts.Version, Mode: opts.mode(), Calling: a.calling, Tools: func() *tools.Service { return a.Current().tools },
	})
	s, err := a.openFirst()
	if err != nil {
		return nil, err
	}
	a.current.Store(s)
	if err := s.start(); err != nil {
		return nil, errors.Join(err, s.close(true), a.network.close())
	}
	if opts.Parent != nil {
		a.stopKnocks = sync.OnceFunc(onKnock(a.answerKnock))
	}
	if opts.Bridge != nil {
		cfg := *opts.Bridge
		cfg.Home, cfg.Dir, cfg.Turn = opts.Extensions.Home, opts.Extensions.Dir, a.join
		cfg.Verdicts = func() *verdict.Service { return a.Current().Verdicts }
		if a.bridge, err = bridge.Listen(cfg); err != nil { // the tools still work
			s.warn(fmt.Sprintf("A click will not wake the agent, because Easel could not %v.", err))
		}
	}
	return a, nil
}

// Current returns the session that the app is working on.
func (a *App) Current() *OpenSession { return a.current.Load() }

// Close stops serving and releases the session, and deletes the empty ones that nobody can miss.
func (a *App) Close() (err error) {
	if a.stopKnocks != nil {
		a.stopKnocks()
	}
	if a.bridge != nil {
		err = a.bridge.Close()
	}
	a.switching.Lock()
	defer a.switching.Unlock()
	a.pinned = true
	s := a.Current()
	var unwatched string
	if !s.watched() && a.opts.Session == "" && s.ctx.Err() == nil {
		unwatched = s.Info().Name
	}
	err = errors.Join(err, a.network.close(), s.close(false))
	if !a.opts.scripted() {
		dropEmpty(a.opts, unwatched)
	}
	return err
}
