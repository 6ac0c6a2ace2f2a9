package frames

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/ui"
)

// An html component runs at guestPath of NAME.localhost. Its relay, which it must not be able to script, is at relayPath of
// the host that has relayLabel before that.
const (
	relayLabel = "relay."
	relayPath  = "/frame"
	guestPath  = "/html"
)

// An htmlOrigin is the origin of one slot.
type htmlOrigin struct {
	proxy.Frame
	surface, slot string
}

// HTML says where the page finds the frame of an html component.
type HTML struct {
	// Name is that of its origin under localhost.
	Name string `json:"name"`
	// Allowed are the origins that it may load from. They are absent if it may reach any.
	Allowed []string `json:"allowed,omitzero"`
}

// HTML serves the origin of an html component.
func (s *Service) HTML(ref surface.Ref) (HTML, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f, _, err := s.cfg.Session.Read(ref.Surface)
	if err != nil {
		return HTML{}, err
	}
	slots, err := s.slotsOf(f)
	if err != nil {
		return HTML{}, err
	} else if slots[ref.Key] == "" {
		return HTML{}, fault.New(surface.CodeControlChanged, "The agent has changed this html.")
	}
	name, err := s.openPage(f.ID, slots[ref.Key])
	if err != nil || s.cfg.Network {
		return HTML{Name: name}, err
	}
	return HTML{name, append([]string{}, s.allowed(f.ID)...)}, nil
}

// openPage returns the name of a slot. With each new one, it gives up those of components that are gone.
func (s *Service) openPage(surfaceID, slot string) (name string, err error) {
	for _, o := range s.pages {
		if o.surface == surfaceID && o.slot == slot {
			return o.Name, nil
		}
	}
	open := map[string][]string{}
	for _, f := range s.cfg.Session.Surfaces() {
		open[f.ID] = slices.Collect(maps.Values(s.slots[f.ID]))
	}
	s.closePages(func(o htmlOrigin) bool { return !slices.Contains(open[o.surface], o.slot) })

	o := htmlOrigin{surface: surfaceID, slot: slot}
	key := fmt.Sprintf("html %s %q %s", s.cfg.Store.Info().ID, surfaceID, slot)
	o.Frame, err = s.cfg.Page.Frame(key, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.serveHTML(w, r, surfaceID) }))
	if err == nil {
		s.pages[o.Name] = o
	}
	return o.Name, err
}

func (s *Service) closePages(gone func(htmlOrigin) bool) {
	for name, o := range s.pages {
		if gone(o) {
			o.Close()
			delete(s.pages, name)
		}
	}
}

// serveHTML serves the relay, and the empty document that the relay fills with the html.
func (s *Service) serveHTML(w http.ResponseWriter, r *http.Request, surfaceID string) {
	host, isRelay := strings.CutPrefix(strings.ToLower(r.Host), relayLabel)
	pages := strings.Join(proxy.PageOrigins(r), " ")
	p := policy{sandbox: "allow-same-origin"}
	var file string
	switch {
	case strings.Count(host, ".") != 1:
	case isRelay && r.URL.Path == relayPath:
		file, p.frames, p.ancestors = "frame.html", "http://"+host+guestPath, pages
	case !isRelay && r.URL.Path == guestPath:
		file, p.frames, p.ancestors = "guest.html", "'none'", pages+" http://"+relayLabel+host
		s.mu.Lock()
		p.sources = s.sources(surfaceID)
		s.mu.Unlock()
	}
	if file == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", p.String())
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	http.ServeFileFS(w, r, ui.Files(), file)
}

// SandboxPolicy returns the policy for a relay that the page's own host serves, where neither it nor its html has an origin.
// The name is that of [Service.HTML], if there is one. A nil Service allows no host.
func (s *Service) SandboxPolicy(name string) string {
	p := policy{frames: "'none'", ancestors: "'self'"}
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		p.sources = s.sources(s.pages[name].surface)
	}
	return p.String()
}

// sources returns what a surface may reach, as a policy names it. The caller holds the mutex.
func (s *Service) sources(surfaceID string) []string {
	if s.cfg.Network {
		return []string{"http:", "https:", "ws:", "wss:"}
	}
	return s.allowed(surfaceID)
}

// A policy lets a frame run any script, and reach nothing but its sources.
type policy struct {
	sandbox, frames, ancestors string
	sources                    []string
}

func (p policy) String() string {
	return fmt.Sprintf("%[1]s; default-src 'none'; "+
		"script-src 'unsafe-inline' 'unsafe-eval' %[2]s; style-src 'unsafe-inline' %[2]s; img-src %[2]s; font-src %[2]s; "+
		"media-src %[2]s; connect-src %[2]s; worker-src blob:; frame-src %[3]s; form-action 'none'; base-uri 'none'; frame-ancestors %[4]s",
		strings.TrimSpace("sandbox allow-scripts allow-forms "+p.sandbox),
		strings.Join(slices.Concat([]string{"data:", "blob:"}, p.sources), " "), p.frames, p.ancestors)
}
