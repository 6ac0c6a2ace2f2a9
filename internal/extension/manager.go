// Package extension runs GitHub Copilot extensions, each in a Node process of its own.
//
// A [Manager] finds them, runs those that the user has agreed to, and routes canvases, tools, commands,
// hooks and events between them and the session. Whatever several extensions do together happens in
// the order of their ids. One that hangs, crashes or floods does not stop the others, and with no
// extension present nothing is written and Node is not looked for.
package extension

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/node"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
)

// The codes of the [fault.Error] values that a [Manager] returns, beside those of package canvas.
const (
	CodeNotFound        = "extension_not_found"
	CodeAmbiguous       = "extension_ambiguous"
	CodeUnavailable     = "extension_unavailable"
	CodeChanged         = "extension_changed"
	CodeTimeout         = "extension_timeout"
	CodeToolNotFound    = "extension_tool_not_found"
	CodeCommandNotFound = "extension_command_not_found"
	CodeCommandFailed   = "extension_command_failed"
)

// A Manager owns the extensions of one session. It is safe for concurrent use.
type Manager struct {
	cfg     Config
	scopes  discover.Scopes
	store   discover.TrustStore
	key     string // of what is allowed for this session alone
	started time.Time
	// environment returns what extensions see, and what is withheld from them.
	environment func() (visible []string, withheld map[string]string)

	ctx     context.Context // ends in Close
	cancel  context.CancelFunc
	workers safe.Group
	turns   chan struct{} // one for each process that is starting

	audience  atomic.Pointer[[]*run] // the runs that have joined, so that Emit takes no lock
	prompts   atomic.Int64           // how many user.message events there were
	emitting  sync.Mutex
	lastEvent string

	// deciding is held from reading the trust store until the result is applied, and guards the two fields below.
	deciding sync.Mutex
	applied  string          // the version of the trust store that every extension follows
	editing  map[string]bool // the folders whose stored trust follows edits

	publishing sync.Mutex
	published  view

	// mu guards the fields below, and those of every extension and run. It is never held while
	// calling the host, changing the registry or waiting for an extension.
	mu          sync.Mutex
	extensions  []*extension    // in id order
	departed    map[string]bool // the folders of project extensions that have gone, and that a checkout may bring back
	permissions map[string]chan Verdict
	changed     chan struct{} // closed and replaced by each update
	watching    bool
	closed      bool
}

// New returns a [Manager] that does nothing until [Manager.Start].
func New(cfg Config) *Manager {
	cfg = cfg.withDefaults()
	m := &Manager{
		cfg:         cfg,
		scopes:      discover.Scopes{Project: discover.ProjectRoot(cfg.Dir), CopilotHome: cfg.CopilotHome, SessionID: cfg.SessionID},
		store:       discover.TrustStore{Home: cfg.Home},
		key:         discover.NewSessionKey(),
		departed:    map[string]bool{},
		started:     time.Now(),
		turns:       make(chan struct{}, maxStarting),
		permissions: map[string]chan Verdict{},
		changed:     make(chan struct{}),
		editing:     map[string]bool{},
	}
	m.environment = sync.OnceValues(func() ([]string, map[string]string) { return node.Withhold(cfg.Environ, cfg.PassEnv) })
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.audience.Store(new([]*run))
	return m
}

// Scopes returns the folders in which extensions are sought.
func (m *Manager) Scopes() discover.Scopes { return m.scopes }

// Start finds the extensions and returns without waiting for any process. Idle extensions are in
// the catalog by then. Restore instances first: an extension that has some is started.
func (m *Manager) Start() {
	_ = m.rescan(func() error {
		m.loadAll()
		return nil
	})
}

// Wait returns once every extension is idle, running, failed or waiting for the user, and the
// instances of those that run are back. It returns ctx's error if that ends first.
func (m *Manager) Wait(ctx context.Context) error {
	m.Refresh()
	return m.awaitReady(ctx, nil)
}

// Reload looks for extensions again and restarts one, given by id or name, or all if name is empty.
// In reloading all, an idle extension that has not changed stays idle. Reload returns as [Manager.Wait]
// does. An extension that then fails is no error: [Manager.List] tells.
func (m *Manager) Reload(ctx context.Context, name string) error {
	var only *extension
	err := m.rescan(func() (err error) {
		if name == "" {
			m.loadAll()
		} else if only, err = m.find(name); err == nil {
			only.load(true)
		}
		return err
	})
	if err != nil {
		return err
	}
	return m.awaitReady(ctx, only)
}

// Restart is [Manager.Reload] for exactly one extension.
func (m *Manager) Restart(ctx context.Context, name string) error {
	if name == "" {
		return fault.New(fault.InvalidArgument, "Name the extension to restart.")
	}
	return m.Reload(ctx, name)
}

func (m *Manager) loadAll() {
	for _, e := range m.extensions {
		e.load(e.run != nil || e.status == Failed)
	}
}

// awaitReady waits for one extension, or for all if only is nil.
func (m *Manager) awaitReady(ctx context.Context, only *extension) error {
	err := m.await(ctx, func() bool {
		return !slices.ContainsFunc(m.extensions, func(e *extension) bool {
			return (only == nil || e == only) && e.run != nil && !e.run.ready && e.run.held == nil
		})
	})
	m.publish()
	return err
}

// rescan brings the list up to date with the disk. In the same update it runs then, and loads the
// extensions that are new.
func (m *Manager) rescan(then func() error) (err error) {
	m.deciding.Lock()
	defer m.deciding.Unlock()
	found := m.survey()
	m.update(func() {
		known := map[string]*extension{}
		for _, e := range m.extensions {
			known[e.id] = e
		}
		m.extensions = nil
		for _, f := range found {
			e := known[f.ID]
			if e == nil {
				log := &node.Log{Path: filepath.Join(m.cfg.LogDir, string(f.Source)+"-"+f.Name+".log")}
				e = &extension{m: m, id: f.ID, name: f.Name, log: log, revoked: make(chan struct{}), queries: rate.NewLimiter(queryRate, queryBurst)}
			}
			delete(known, f.ID)
			delete(m.departed, f.Dir)
			m.extensions = append(m.extensions, e)
			if e.status == "" {
				e.found = f
			} else {
				e.follow(f)
			}
		}
		for gone := range maps.Values(known) {
			gone.drop()
		}
		err = then()
		for _, e := range m.extensions {
			if e.status == "" {
				e.load(false)
			}
		}
	})
	return err
}

// find returns the extension with an id, or the only one with a name. The caller holds m.mu.
func (m *Manager) find(name string) (*extension, error) {
	var match *extension
	var all, named []string
	for _, e := range m.extensions {
		if e.id == name {
			return e, nil
		}
		all = append(all, e.id)
		if e.name == name {
			match, named = e, append(named, e.id)
		}
	}
	switch {
	case len(named) == 1:
		return match, nil
	case len(named) > 1:
		return nil, fault.New(CodeAmbiguous, "Several extensions are named %q. Use an id: %s.", name, listed(named))
	}
	return nil, fault.New(CodeNotFound, "There is no extension %q. Extensions: %s. A new one is a folder with an %s "+
		"in %s or %s, and is found by extensions_reload.", name, listed(all), discover.EntryName,
		m.scopes.Dir(discover.Project), m.scopes.Dir(discover.User))
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// Close runs the sessionEnd hooks, emits session.shutdown and ends every process. The end of ctx cuts
// short the first two. Closing again is harmless.
func (m *Manager) Close(ctx context.Context) {
	m.mu.Lock()
	first := !m.closed
	m.closed = true
	m.mu.Unlock()
	if first {
		m.sayGoodbye(ctx)
		m.settleEdits()
	}
	var logs []*node.Log
	m.update(func() {
		for _, e := range m.extensions {
			e.halt(Failed, "the session has ended")
			logs = append(logs, e.log)
		}
	})
	m.cancel()
	m.workers.Wait()
	for _, log := range logs {
		log.Close()
	}
}

func (m *Manager) sayGoodbye(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, m.cfg.StopGrace)
	defer cancel()
	var wg safe.Group
	for _, e := range m.withHook(hookSessionEnd) {
		wg.Go(func() { e.hook(ctx, hookSessionEnd, object{"reason": "user_exit"}) })
	}
	wg.Wait()

	m.Emit(Event{Type: "session.shutdown", Data: object{
		"shutdownType": "routine", "sessionStartTime": m.started.UnixMilli(),
		"totalApiDurationMs": 0, "modelMetrics": object{},
		"codeChanges": object{"linesAdded": 0, "linesRemoved": 0, "filesModified": []string{}},
	}})
	ctx, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	for _, r := range *m.audience.Load() {
		if r.listening.Load() {
			// Any answer, even "no such method", shows that the event before it has been handled.
			wg.Go(func() { _, _ = r.conn.Call(ctx, "ping", object{}) })
		}
	}
	wg.Wait()
}

// An object is a JSON object whose order does not matter.
type object = map[string]any
