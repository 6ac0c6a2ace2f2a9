package mcpapp

import (
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/proxy"
)

// An app's document is framed by a relay, and the relay by the page. Where a frame may navigate is up to its parent's policy, so
// the app cannot leave for the network, and the relay can tell the user's gestures from a script's.
//
// Both have origins of their own under localhost. Where those do not resolve, they are served from the page's with none.

const sandbox = "sandbox allow-scripts allow-forms"

// mount gives a view's app an origin, unless it has one. It needs the mutex.
func (s *Service) mount(v *view) error {
	for app, h := range map[string]http.HandlerFunc{"": s.serveNamedRelay, v.app(): s.namedDocuments(v.app())} {
		if _, mounted := s.frames[app]; mounted {
			continue
		}
		f, err := s.cfg.Page.Frame("app "+s.cfg.Store.Info().ID+" "+app, h)
		if err != nil {
			return err
		}
		s.frames[app] = f
	}
	return nil
}

var frameName = lazy.Regexp(`^[0-9a-f]+$`)

// serveNamedRelay serves /NAME, which may frame the app of that name alone.
func (s *Service) serveNamedRelay(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if !frameName().MatchString(name) {
		http.NotFound(w, r)
		return
	}
	s.serveRelay(w, sandbox+" allow-same-origin", "http://"+name+".localhost:*", strings.Join(proxy.PageOrigins(r), " "))
}

func (s *Service) serveRelay(w http.ResponseWriter, flags, frames, ancestors string) {
	writeHeader(w, flags+"; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "+
		"frame-src "+frames+"; frame-ancestors "+ancestors)
	_, _ = w.Write(s.cfg.Relay) // the browser has gone
}

// namedDocuments serves /ID for the views of one app.
func (s *Service) namedDocuments(app string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		flags := sandbox + " allow-same-origin; frame-ancestors http://*.localhost:* " + strings.Join(proxy.PageOrigins(r), " ")
		s.serveDocument(w, r, flags, strings.TrimPrefix(r.URL.Path, "/"), func(v *view) bool { return v.app() == app })
	}
}

// SandboxHandler returns the handler of /apps/relay and /apps/NAME/ID on the page's origin. The app's name is all that guards it.
func (s *Service) SandboxHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /apps/relay", func(w http.ResponseWriter, _ *http.Request) { s.serveRelay(w, sandbox, "'self'", "'self'") })
	mux.HandleFunc("GET /apps/{name}/{id}", func(w http.ResponseWriter, r *http.Request) {
		s.serveDocument(w, r, sandbox, r.PathValue("id"), func(v *view) bool { return s.frames[v.app()].Name == r.PathValue("name") })
	})
	return mux
}

func (s *Service) serveDocument(w http.ResponseWriter, r *http.Request, flags, id string, belongs func(*view) bool) {
	var document *resource
	s.mu.Lock()
	if v := s.views[id]; v != nil && belongs(v) {
		document = s.resources[v.Resource]
	}
	s.mu.Unlock()
	if document == nil {
		http.Error(w, "This app has been closed.", http.StatusNotFound)
		return
	}
	_, pagePort, _ := net.SplitHostPort(r.Host) // which has another number if it is forwarded
	writeHeader(w, flags+"; "+document.Access.policy(func(port int) bool {
		own, err := s.cfg.Page.Owns(port)
		return own || err != nil || strconv.Itoa(port) == pagePort
	}))
	_, _ = io.Copy(w, proxy.InsertInHead(strings.NewReader(document.HTML), "<script>"+string(s.cfg.Prelude)+"</script>"))
}

func writeHeader(w http.ResponseWriter, policy string) {
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Content-Security-Policy", policy)
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
}
