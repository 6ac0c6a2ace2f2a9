// Package mcpapp hosts MCP Apps in a session: the views that a wrapped server's tools open, and what those may do.
//
// Each `easel wrap` is a process of its own, which reaches the session over a link. An app is its server's code, and is trusted no
// further than html: it gets the network that it declared, its own server's tools as far as the user agrees, and nothing else.
package mcpapp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

// The kinds of the store's records. A view's state has one of its own, since it changes often and a result may be large.
const (
	viewKind     = "app_view"
	stateKind    = "app_state"
	resourceKind = "app_resource"
)

// MaxViews is how many views a session keeps. One more closes the oldest.
const MaxViews = 50

var errClosed = fault.New("app_closed", "This app has been closed.")

const viewsChanged session.Topic[[]Tab] = "apps"

// A Page is where the user sees the session.
type Page interface {
	tools.Page
	// Frame gives a handler an origin of its own, which is always the same for one key.
	Frame(key string, h http.Handler) (proxy.Frame, error)
	// Owns reports whether a port is that of one of Easel's pages or frames.
	Owns(port int) (bool, error)
}

// Config configures a [Service].
type Config struct {
	Turn  *turn.Dispatcher
	Store *store.Store
	Page  Page
	// Home is Easel's state folder, which keeps the tools that the user always allows.
	Home string
	// Alone is set if no agent reads the session's messages, which then go with the results of the wrapped server.
	Alone bool
	// Relay is the document that stands between the page and an app, and Prelude goes before an app's own.
	Relay, Prelude []byte
}

// A Service has the views of one session. It is safe for concurrent use.
type Service struct {
	cfg     Config
	session *session.Session

	mu        sync.Mutex
	views     map[string]*view
	resources map[string]*resource // by digest
	links     []*link
	// frames has the origin of each app that has had a view, and under "" that of the relay.
	frames map[string]proxy.Frame
	// directed is set once a result has said how to get to the page.
	directed bool
}

// A view is one call of a tool that has an app. Its JSON is what the store keeps.
type view struct {
	// Seq is its place among the tabs, and its id.
	Seq    int64  `json:"seq"`
	Server Server `json:"server"`
	Content
	// Resource is the digest of its document, once that has been read.
	Resource string `json:"resource,omitempty"`
	Problem  string `json:"problem,omitempty"`

	// loaded is closed once it has a resource or a problem.
	loaded chan struct{}
	// alive ends when it is closed.
	alive  context.Context
	cancel context.CancelFunc
	// consent is held while the user is asked about one of its calls, and guards the tools that they have declined.
	consent  chan struct{}
	declined map[string]bool
}

// Content is what a view is given.
type Content struct {
	// Tool is as its server lists it.
	Tool      json.RawMessage `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	// Result is absent while the call runs. If it ended without one, Cancelled says why.
	Result    json.RawMessage `json:"result,omitempty"`
	Cancelled string          `json:"cancelled,omitempty"`
	State     json.RawMessage `json:"state,omitempty"`
}

func (v *view) id() string { return strconv.FormatInt(v.Seq, 10) }

func (v *view) tool() Tool { return Tool{gjson.ParseBytes(v.Tool)} }

func (v *view) record() store.Record {
	stored := *v
	stored.State = nil
	return store.Record{Kind: viewKind, ID: v.id(), Data: jsonx.Marshal(stored)}
}

func (v *view) prepare() *view {
	v.loaded, v.consent, v.declined = make(chan struct{}), make(chan struct{}, 1), map[string]bool{}
	v.alive, v.cancel = context.WithCancel(context.Background())
	return v
}

// A Tab is a view as the page sees it.
type Tab struct {
	ID     string `json:"id"`
	Seq    int64  `json:"seq"`
	Title  string `json:"title"`
	Server string `json:"server"`
	// Name is that of its origin under localhost, and Relay that of its relay's. Both are absent until it can be drawn.
	Name  string `json:"name,omitempty"`
	Relay string `json:"relay,omitempty"`
	// Running is set until its call has ended, and Connected while its server can be reached.
	Running   bool `json:"running,omitempty"`
	Connected bool `json:"connected,omitempty"`
	// Problem says why it cannot be drawn.
	Problem string `json:"problem,omitempty"`
	Access  Access `json:"access"`
	// Allowed are the tools of its server that it may always call.
	Allowed []string `json:"allowed,omitempty"`
}

// Open loads a session's views. The caller must call [Service.Start] and [Service.Close].
func Open(cfg Config) (*Service, error) {
	s := &Service{
		cfg: cfg, session: cfg.Turn.Session,
		views: map[string]*view{}, resources: map[string]*resource{}, frames: map[string]proxy.Frame{},
	}
	return s, cmp.Or(
		cfg.Store.Load(resourceKind, s.loadResource), cfg.Store.Load(viewKind, s.loadView), cfg.Store.Load(stateKind, s.loadState))
}

func (s *Service) loadView(data []byte) error {
	v := new(view).prepare()
	if err := json.Unmarshal(data, v); err != nil {
		return err
	}
	if v.Result == nil {
		v.Cancelled = cmp.Or(v.Cancelled, "Easel ended before the call did.")
	}
	if s.resources[v.Resource] == nil {
		v.Problem = cmp.Or(v.Problem, "Easel ended before it had read the app.")
	}
	close(v.loaded)
	s.session.Place(v.Seq)
	s.views[v.id()] = v
	return nil
}

// Start serves the views that were stored.
func (s *Service) Start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.views {
		if err := s.mount(v); err != nil {
			v.Problem = cmp.Or(v.Problem, err.Error())
		}
	}
	if len(s.views) > 0 {
		s.publish()
	}
}

// Empty reports whether the session has no view.
func (s *Service) Empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.views) == 0
}

// Close gives up the apps' origins. The links must have ended.
func (s *Service) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.frames {
		f.Close()
	}
}

// Content returns what a view is to be given.
func (s *Service) Content(id string) (Content, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := s.find(id)
	if err != nil {
		return Content{}, err
	}
	return v.Content, nil
}

// CloseView removes a view. Closing it again is harmless.
func (s *Service) CloseView(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.views[id]; v != nil {
		return s.remove(v)
	}
	return nil
}

// The methods below need the mutex.

func (s *Service) find(id string) (*view, error) {
	if v := s.views[id]; v != nil {
		return v, nil
	}
	return nil, errClosed
}

func (s *Service) ordered() []*view {
	return slices.SortedFunc(maps.Values(s.views), func(a, b *view) int { return cmp.Compare(a.Seq, b.Seq) })
}

func (s *Service) add(server Server, content Content) (*view, error) {
	if len(s.views) >= MaxViews {
		if err := s.remove(s.ordered()[0]); err != nil {
			return nil, err
		}
	}
	v := (&view{Seq: s.session.Place(0), Server: server, Content: content}).prepare()
	if err := s.cfg.Store.Commit(v.record()); err != nil {
		return nil, err
	}
	s.views[v.id()] = v
	s.publish()
	return v, nil
}

func (s *Service) remove(v *view) error {
	records := []store.Record{{Kind: viewKind, ID: v.id()}, {Kind: stateKind, ID: v.id()}}
	shared := slices.ContainsFunc(s.ordered(), func(other *view) bool { return other != v && other.Resource == v.Resource })
	if !shared {
		records = append(records, store.Record{Kind: resourceKind, ID: v.Resource})
	}
	if err := s.cfg.Store.Commit(records...); err != nil {
		return err
	}
	if delete(s.views, v.id()); !shared {
		delete(s.resources, v.Resource)
	}
	v.cancel()
	s.cfg.Turn.SetAppContext(v.id(), "")
	s.publish()
	return nil
}

// change stores and shows a change that has happened outside Easel, and so holds even if it cannot be stored.
func (s *Service) change(v *view, with ...store.Record) {
	if s.views[v.id()] != v {
		return
	}
	if err := s.cfg.Store.Commit(append(with, v.record())...); err != nil {
		slog.Warn("an app will not come back as it is", "error", err)
	}
	s.publish()
}

func (s *Service) publish() {
	tabs := []Tab{}
	for _, v := range s.ordered() {
		t := Tab{
			ID: v.id(), Seq: v.Seq, Title: v.tool().Title(), Server: v.Server.Name, Problem: v.Problem,
			Running: v.Result == nil && v.Cancelled == "", Connected: s.linkOf(v) != nil, Allowed: s.grants(v.Server).list(),
		}
		if r := s.resources[v.Resource]; r != nil && v.Problem == "" {
			t.Name, t.Relay, t.Access = s.frames[v.app()].Name, s.frames[""].Name, r.Access
		}
		tabs = append(tabs, t)
	}
	viewsChanged.Publish(s.session, tabs)
}

// app names the app that a view shows. Its views share an origin.
func (v *view) app() string { return fmt.Sprint(v.Server.Key, " ", v.tool().Resource()) }

func awaitClosed(ctx context.Context, c <-chan struct{}) {
	select {
	case <-c:
	case <-ctx.Done():
	}
}
