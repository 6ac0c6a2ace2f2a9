package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/frames"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/ticket"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
	"github.com/easel/easel/internal/web"
	"github.com/easel/easel/ui"
)

// An OpenSession is a session that this process has open, with all that serves it.
type OpenSession struct {
	Session *session.Session
	Host    *exthost.Host
	Turn    *turn.Dispatcher
	// Verdicts puts things up for review in the session.
	Verdicts *verdict.Service

	app     *App
	opts    Options
	store   *store.Store
	content *content
	frames  *frames.Service
	apps    *mcpapp.Service
	tools   *tools.Service
	chat    *chat.Chat // nil unless Easel runs the agent
	handler http.Handler
	// scratch is the temporary folder that holds a session which is not to be kept.
	scratch string

	// ctx ends when the session is closed.
	ctx    context.Context
	cancel context.CancelFunc
	// shown is set once this process has had something to show.
	shown atomic.Bool
	// attempt is the latest at showing it.
	attempt atomic.Pointer[attempt]

	mu sync.Mutex
	// door and unmount are set once the page is needed.
	door    web.Door
	unmount func()
	// announced is the owner's link as it was last printed.
	announced string
	// requests has the requests that are being served, and the reporting of its status.
	requests safe.Group
	// tabsBy is when a tab from before a restart will have reconnected, if there is one.
	tabsBy time.Time
}

// open builds the named session, or for "" a new one, and starts nothing. If links is set, it takes over
// those of another session.
func (a *App) open(name string, opts Options, links *store.Info) (_ *OpenSession, err error) {
	s := &OpenSession{app: a, opts: opts}
	if name == "" && opts.scripted() {
		if s.scratch, err = os.MkdirTemp("", "easel-demo-"); err != nil {
			return nil, err
		}
		s.opts.Project = store.NewProject(s.scratch, opts.Project.Root)
		s.opts.Extensions.Home, s.opts.Extensions.CopilotHome = s.scratch, s.scratch
	}
	s.opts.Extensions.SessionOnly = opts.Extensions.SessionOnly || opts.scripted()
	if name == "" {
		s.store = s.opts.Project.New()
	} else if s.store, err = s.opts.Project.Open(name); err != nil {
		return nil, err
	}
	if links != nil {
		err = s.store.TakeLinks(*links)
	}
	if err == nil && opts.Parent != nil {
		err = s.store.SetParent(opts.Parent.PID)
	}
	if err == nil {
		err = s.build(a)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open session %q: %w", s.Info().Name, err), s.store.Close(), os.RemoveAll(s.scratch))
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s, nil
}

func (s *OpenSession) build(a *App) (err error) {
	if s.content, err = loadContent(s.opts, s.store); err != nil {
		return err
	}
	s.Session = s.content.session
	runtime := s.opts.Extensions
	runtime.ReservedTools, runtime.LogDir = tools.Names(), logDir(runtime, s.Info().ID)
	s.Host, err = exthost.New(exthost.Config{
		Session: s.Session, Store: s.store, Page: s, Extensions: runtime, ThemeScript: ui.CanvasTheme,
		Changed: func(change extension.Change) {
			if change.Tools && a.Current() == s {
				a.MCP.OfferTools(s.Host.Extensions.Tools())
			}
			if change.Commands && s.chat != nil {
				s.chat.CommandsChanged()
			}
		},
	})
	if err != nil {
		return err
	}
	s.frames, err = frames.Open(frames.Config{
		Session: s.Session, Store: s.store, Page: s, Ports: proxy.PortsIn(runtime.Home), Network: s.opts.HTMLNetwork,
	})
	if err != nil {
		return err
	}
	s.Turn = turn.New(turn.Config{Session: s.Session, Host: s.Host, Mode: s.opts.mode(), Resumed: s.store.Resumed(), Sample: a.MCP.Sample})
	s.tools = &tools.Service{
		Session: s.Session, Host: s.Host, Turn: s.Turn, Page: s, Chrome: s.opts.Chrome, Frames: s.frames,
		Files: s.content.Files, Tables: s.content.Tables, Documents: s.content.documents, Reviews: s.content.Reviews,
	}
	s.Verdicts = &verdict.Service{Turn: s.Turn, Tools: s.tools, Summon: s.Summon, Listed: s.listed}
	s.apps, err = mcpapp.Open(mcpapp.Config{
		Turn: s.Turn, Store: s.store, Page: s, Home: runtime.Home, Alone: s.opts.Alone, Relay: ui.AppRelay, Prelude: ui.AppPrelude,
	})
	if err != nil {
		return err
	}
	pages := &page.Service{Session: s.Session, Host: s.Host, Turn: s.Turn, Frames: s.frames, Apps: s.apps, Content: s.content.Content}
	if s.opts.Chat != nil {
		s.chat, err = chat.New(chat.Config{
			Options: *s.opts.Chat, Turn: s.Turn, Verdicts: s.Verdicts, Store: s.store, Project: s.opts.Project,
			Dir: runtime.Dir, Home: a.opts.Extensions.Home, Version: s.opts.Version,
			Switch: func(name string, next chat.Options) error { return a.switchChat(s, name, next) },
		})
		s.Turn.Driver, s.tools.Gate, pages.Chat = s.chat, s.chat, s.chat
	}
	s.handler = web.New(web.Config{
		Page: func() (*page.Service, error) { return pages, nil }, Access: s.access, Sessions: a.sessions,
		Tools: a.MCP.Handler(s.tools), Frames: s.frames, Apps: s.apps.SandboxHandler(), Tickets: ticket.In(s.opts.Project.Home()),
	})
	return err
}

// start runs the extensions and the chat, and serves the page if a tab may be waiting for it.
func (s *OpenSession) start() error {
	stored := s.store.Stored()
	if stored {
		s.mu.Lock()
		s.tabsBy = time.Now().Add(reconnectGrace)
		s.mu.Unlock()
	}
	s.Host.Start()
	s.apps.Start()
	if !stored && s.chat == nil {
		return nil
	}
	if _, err := s.Link(); err != nil || s.chat == nil {
		return err
	}
	return s.chat.Start(web.ToolsURL(s.Info().Port))
}

// Info describes the session, with its port once the page is served.
func (s *OpenSession) Info() store.Info { return s.store.Info() }

// warn tells the user, in the terminal and on the page.
func (s *OpenSession) warn(text string) {
	fmt.Fprintln(s.opts.Stderr, "easel:", text)
	s.Session.Notify(session.Notice{Level: session.Warning, Text: text, Ephemeral: true})
}

// close ends all that serves the session, and releases it. With dropEmpty, one that holds nothing is deleted.
func (s *OpenSession) close(dropEmpty bool) error {
	s.stopServing()
	if s.chat != nil {
		s.chat.Close()
	}
	dropEmpty = dropEmpty && s.empty() && s.Info().Name != s.opts.Session
	s.apps.Close()
	s.Host.Close()
	s.frames.Close()
	s.content.close()
	return errors.Join(s.release(dropEmpty), os.RemoveAll(s.scratch))
}

// empty reports whether the session holds nothing, or only what this process has had to say about itself.
func (s *OpenSession) empty() bool {
	worthKeeping := func(m session.Message) bool { return m.Kind != session.KindNotice || s.store.Resumed() }
	return len(s.Session.Surfaces())+len(s.Host.Canvases.Instances()) == 0 && s.content.Reviews.Empty() && s.apps.Empty() &&
		!slices.ContainsFunc(s.Session.Timeline(), worthKeeping)
}
