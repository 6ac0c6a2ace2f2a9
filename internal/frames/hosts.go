package frames

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/mockup"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/surface"
)

// maxHosts is how many one surface may be allowed.
const maxHosts = 32

// A HostGrant has the origins that the html of one surface may load from.
type HostGrant struct {
	// Opened is the surface's. One that is drawn after it was closed is another.
	Opened  int      `json:"opened,omitempty"`
	Origins []string `json:"origins"`
}

// allowed returns the origins that a surface may load from. The caller holds the mutex.
func (s *Service) allowed(surfaceID string) []string {
	if g, granted := s.grants.Hosts[surfaceID]; granted {
		if f, _, err := s.cfg.Session.Read(surfaceID); err == nil && f.Opened == g.Opened {
			return g.Origins
		}
	}
	return nil
}

// AllowHosts lets a surface's html load from some more origins. Given none, it takes all back.
func (s *Service) AllowHosts(surfaceID string, origins []string) error {
	f, _, err := s.cfg.Session.Read(surfaceID)
	if err != nil {
		return err
	}
	for _, origin := range origins {
		if !s.mayAllow(origin) {
			return fault.New(fault.InvalidArgument, "%.100q is no host that html may load from.", origin)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.grants
	g.Hosts = map[string]HostGrant{}
	for id, kept := range s.grants.Hosts {
		if id != surfaceID && s.allowed(id) != nil {
			g.Hosts[id] = kept
		}
	}
	if len(origins) > 0 {
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.allowed(surfaceID), origins))))
		if len(all) > maxHosts {
			return fault.New(fault.LimitExceeded, "A surface may load from at most %d hosts. Revoke those that it has first.", maxHosts)
		}
		g.Hosts[surfaceID] = HostGrant{f.Opened, all}
	}
	return s.grant(g)
}

// mayAllow reports whether some text is the origin of one host, and none of Easel's.
func (s *Service) mayAllow(origin string) bool {
	u, err := url.Parse(origin)
	if err != nil || origin == "" || mockup.OriginOf(origin) != origin || strings.HasSuffix(u.Hostname(), ".localhost") {
		return false
	}
	port, _ := strconv.Atoi(u.Port())
	return port == 0 || !proxy.IsThisMachine(u.Hostname()) || s.refuseOwn(port) == nil
}

// WantedHosts returns the origins to ask the owner about: those in a component's own html, and those of some more addresses.
func (s *Service) WantedHosts(ref surface.Ref, addresses []string) ([]string, error) {
	n, err := s.cfg.Session.Component(ref, "html")
	if err != nil {
		return nil, err
	}
	return s.wanted(ref.Surface, slices.Concat(mockup.HostsIn(n.Field("html").Str), addresses)), nil
}

func (s *Service) wanted(surfaceID string, addresses []string) []string {
	s.mu.Lock()
	allowed := s.allowed(surfaceID)
	s.mu.Unlock()
	origins := []string{}
	for _, address := range addresses {
		origin := mockup.OriginOf(address)
		known := slices.Contains(allowed, origin) || slices.Contains(origins, origin)
		if !s.cfg.Network && !known && len(origins) < maxHosts && s.mayAllow(origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}

func (s *Service) checkHosts(surfaceID string, nodes []*surface.Node, reports []any) (note string) {
	var named []string
	for _, n := range nodes {
		if n.Type() == "html" {
			named = append(named, mockup.HostsIn(n.Field("html").Str)...)
		}
	}
	for _, report := range reports {
		if file, ok := report.(mockup.Report); ok {
			named = append(named, file.Hosts...)
		}
	}
	wanted := s.wanted(surfaceID, named)
	if len(wanted) == 0 {
		return ""
	}
	return fmt.Sprintf("The html cannot load from %s until the user allows that on the page, for this surface. "+
		"To work without it, inline the scripts, styles and pictures.", strings.Join(wanted, ", "))
}
