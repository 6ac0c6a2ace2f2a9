package mcpapp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/proxy"
)

const maxSources = 50

// Access is what an app has declared that it needs. The lists have sources of a Content Security Policy.
type Access struct {
	Connect   []string `json:"connectDomains,omitempty"`
	Resources []string `json:"resourceDomains,omitempty"`
	Frames    []string `json:"frameDomains,omitempty"`
	Base      []string `json:"baseUriDomains,omitempty"`
	// Refused are those that it declared and does not get.
	Refused     []string `json:"refused,omitempty"`
	Permissions []string `json:"permissions,omitempty" ts:"('camera' | 'microphone' | 'geolocation' | 'clipboardWrite')[]"`
}

func accessOf(declared gjson.Result) (a Access) {
	sources := func(name string) (list []string) {
		for _, item := range declared.Get("csp." + name).Array() {
			if _, _, ok := parseSource(item.Str); ok && len(list) < maxSources {
				list = append(list, item.Str)
			} else if len(a.Refused) < maxSources {
				a.Refused = append(a.Refused, excerpt.Start(item.String(), 100))
			}
		}
		return list
	}
	a.Connect, a.Resources = sources("connectDomains"), sources("resourceDomains")
	a.Frames, a.Base = sources("frameDomains"), sources("baseUriDomains")
	for _, name := range []string{"camera", "microphone", "geolocation", "clipboardWrite"} {
		if declared.Get("permissions." + name).IsObject() {
			a.Permissions = append(a.Permissions, name)
		}
	}
	return a
}

var hostSource = lazy.Regexp(`(?i)^(?:(?:http|ws)s?://)?(\*\.)?([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::([1-9]\d{0,4}))?(?:/[\w./~%-]*)?$`)

// parseSource accepts one host, or the hosts below one domain. Whatever else a policy would take is refused, and so are the names
// of Easel's frames, and this machine without a port.
func parseSource(source string) (port string, local, ok bool) {
	m := hostSource().FindStringSubmatch(source)
	if m == nil || len(source) > 300 {
		return "", false, false
	}
	wildcard, host, port := m[1] != "", strings.ToLower(m[2]), m[3]
	local = proxy.IsThisMachine(host)
	return port, local, !strings.HasSuffix(host, ".localhost") && (!wildcard || strings.Contains(host, ".")) && (!local || port != "")
}

// policy returns the app's Content Security Policy, which leaves out the ports of this machine that are reserved.
func (a Access) policy(reserved func(port int) bool) string {
	list := func(sources []string, always, otherwise string) string {
		sources = slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
			port, local, _ := parseSource(source)
			number, _ := strconv.Atoi(port)
			return local && reserved(number)
		})
		if len(sources) == 0 {
			sources = []string{otherwise}
		}
		return strings.TrimSpace(always + " " + strings.Join(sources, " "))
	}
	// Code that an app makes for itself reaches no further than its own, and several of the official examples need it.
	own := list(a.Resources, "data: blob:", "")
	return strings.Join([]string{
		"default-src 'none'", "script-src 'unsafe-inline' 'unsafe-eval' " + own, "style-src 'unsafe-inline' " + own,
		"img-src " + own, "font-src " + own, "media-src " + own, "worker-src " + own,
		"connect-src " + list(a.Connect, "data: blob:", ""), "frame-src " + list(a.Frames, "", "'none'"),
		"base-uri " + list(a.Base, "", "'self'"), "object-src 'none'", "form-action 'none'",
	}, "; ")
}
