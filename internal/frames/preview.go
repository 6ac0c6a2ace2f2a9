package frames

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gateway"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/ui"
)

// reachTimeout is how long a server may take to accept a connection.
const reachTimeout = time.Second

var errNotAllowed = fault.New("port_not_allowed", "The owner has not allowed this port.")

// A preview is the origin of one server, which all components that show that server share.
type preview struct {
	proxy *proxy.Proxy
	frame proxy.Frame
	// key stands for it among the names and the ports.
	key   string
	since time.Time
}

// A Preview says where the page finds a server.
type Preview struct {
	// Name is that of its origin under localhost.
	Name string `json:"name"`
	// Up is set if the server takes connections.
	Up bool `json:"up"`
	// Loads changes whenever its frame must load anew.
	Loads int64 `json:"loads"`
}

// AllowPort lets the session's previews show a port, or takes that back.
func (s *Service) AllowPort(port int, allow bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.grants
	g.Ports = slices.DeleteFunc(slices.Clone(g.Ports), func(p int) bool { return p == port })
	if allow {
		if err := s.refuseOwn(port); err != nil {
			return err
		}
		g.Ports = append(g.Ports, port)
	}
	if err := s.grant(g); err != nil {
		return err
	}
	for server := range s.previews {
		if server.Port == port && !allow {
			s.closePreview(server)
		}
	}
	return nil
}

func (s *Service) refuseOwn(port int) error {
	own, err := s.cfg.Page.Owns(port)
	if own {
		return fault.New(fault.InvalidArgument, "Port %d is Easel's own, which no frame may reach. Use another port.", port)
	}
	return err
}

// Preview serves the origin of a component's server, if its port is allowed.
func (s *Service) Preview(ctx context.Context, ref surface.Ref) (Preview, error) {
	n, err := s.cfg.Session.Component(ref, "preview")
	if err != nil {
		return Preview{}, err
	}
	return s.reach(ctx, n.Server())
}

func (s *Service) reach(ctx context.Context, server surface.Server) (Preview, error) {
	s.mu.Lock()
	p, err := s.openPreview(server)
	s.mu.Unlock()
	if err != nil {
		return Preview{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	return Preview{Name: p.frame.Name, Up: p.proxy.Reach(ctx) == nil, Loads: p.since.UnixMilli()}, nil
}

// PreviewPort gives a component's server a port of its own, which the page at an origin may frame.
func (s *Service) PreviewPort(ref surface.Ref, embedder string) (int, error) {
	n, err := s.cfg.Session.Component(ref, "preview")
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p, err := s.openPreview(n.Server())
	if err != nil {
		return 0, err
	}
	return s.cfg.Ports.Give(p.proxy, embedder, p.key, 0)
}

// openPreview is the only way to a proxy. The caller holds the mutex.
func (s *Service) openPreview(server surface.Server) (*preview, error) {
	if !slices.Contains(s.grants.Ports, server.Port) {
		return nil, errNotAllowed
	}
	if p := s.previews[server]; p != nil {
		return p, nil
	}
	if err := s.refuseOwn(server.Port); err != nil {
		return nil, err
	}
	script, err := fs.ReadFile(ui.Files(), "preview.js")
	if err != nil {
		return nil, err
	}
	// The origin belongs to the project, so that a log-in to the user's app outlasts the conversation.
	info := s.cfg.Store.Info()
	p := &preview{key: "preview " + server.Origin + " " + info.Project, since: time.Now()}
	p.proxy = proxy.New(proxy.Config{Script: script, Subject: "preview", Advice: "start the server again", OnlyInPage: true})
	err = p.proxy.SetTarget(server.Origin)
	if err == nil {
		p.frame, err = s.cfg.Page.Frame(p.key, p.proxy)
	}
	if errors.Is(err, gateway.ErrTaken) { // by another session, whose owner may take the port back
		p.key += " " + info.ID
		p.frame, err = s.cfg.Page.Frame(p.key, p.proxy)
	}
	if err != nil {
		return nil, err
	}
	s.previews[server] = p
	return p, nil
}

func (s *Service) closePreview(server surface.Server) {
	p := s.previews[server]
	delete(s.previews, server)
	p.frame.Close()
	_ = p.proxy.Close() // it only closes sockets
}

func (s *Service) checkPreview(ctx context.Context, server surface.Server) (note string, err error) {
	if err := s.refuseOwn(server.Port); err != nil {
		return "", err
	}
	switch p, err := s.reach(ctx, server); {
	case errors.Is(err, errNotAllowed):
		return fmt.Sprintf("The preview waits for the user to allow port %d on the page. Until then it shows nothing, "+
			"in capture_ui too.", server.Port), nil
	case err != nil || p.Up:
		return "", err
	}
	return fmt.Sprintf("Nothing answers at %s. Start the server, and the preview appears by itself.", server.Origin), nil
}
