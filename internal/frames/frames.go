// Package frames serves the components that run in frames of their own, and keeps what the owner has allowed them to reach.
//
// Nothing connects to a preview's port before the owner has allowed it, and taking that back cuts what is open. An html
// component is served under a policy that names only the hosts which the owner has allowed its surface.
package frames

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

const grantsKind = "frame_grants"

const grantsChanged session.Topic[Grants] = "grants"

// Grants are what the owner has allowed in a session.
type Grants struct {
	// Ports are those that previews may show.
	Ports []int `json:"ports,omitempty"`
	// Hosts has those that html may load from, by its surface.
	Hosts map[string]HostGrant `json:"hosts,omitempty"`
}

// A Page is where the user sees the session.
type Page interface {
	// Frame gives a handler an origin of its own, which is always the same for one key.
	Frame(key string, h http.Handler) (proxy.Frame, error)
	// Owns reports whether a port is that of one of Easel's pages or frames.
	Owns(port int) (bool, error)
}

// Config has what a [Service] needs.
type Config struct {
	Session *session.Session
	Store   *store.Store
	Page    Page
	Ports   proxy.Ports
	// Network lets html reach any host.
	Network bool
}

// A Service serves the frames of one running session. It is safe for concurrent use.
type Service struct {
	cfg Config

	mu       sync.Mutex
	grants   Grants
	previews map[surface.Server]*preview
	// slots has those of each surface, and pages the origins of html, by their names.
	slots map[string]slots
	pages map[string]htmlOrigin
}

// Open loads what the owner has allowed, and serves nothing yet.
func Open(cfg Config) (*Service, error) {
	s := &Service{cfg: cfg, previews: map[surface.Server]*preview{}, slots: map[string]slots{}, pages: map[string]htmlOrigin{}}
	err := cfg.Store.Load(grantsKind, func(data []byte) error {
		err := json.Unmarshal(data, &s.grants)
		grantsChanged.Publish(cfg.Session, s.grants)
		return err
	})
	return s, cmp.Or(err, cfg.Store.Load(slotsKind, s.loadSlots))
}

// grant replaces the grants. The caller holds the mutex.
func (s *Service) grant(g Grants) error {
	if err := s.cfg.Store.Commit(store.Record{Kind: grantsKind, ID: "all", Data: jsonx.Marshal(g)}); err != nil {
		return err
	}
	s.grants = g
	grantsChanged.Publish(s.cfg.Session, g)
	return nil
}

// Check looks at components that are about to be drawn on a surface, with the reports on their files, and returns what the agent
// should know. An error refuses the draw.
func (s *Service) Check(ctx context.Context, surfaceID string, nodes []*surface.Node, reports []any) (notes []string, err error) {
	for _, n := range nodes {
		if server := n.Server(); server.Port != 0 {
			note, err := s.checkPreview(ctx, server)
			if err != nil {
				return nil, err
			}
			if note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	if note := s.checkHosts(surfaceID, nodes, reports); note != "" {
		notes = append(notes, note)
	}
	return notes, nil
}

// Close gives up every origin, and drops their connections. The page must no longer be served.
func (s *Service) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for server := range s.previews {
		s.closePreview(server)
	}
	s.closePages(func(htmlOrigin) bool { return true })
}
