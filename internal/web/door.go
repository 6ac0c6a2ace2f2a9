package web

import (
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/gateway"
	"github.com/easel/easel/ui"
)

// A Door is where every request comes in, on a process's own port and on the shared one. It leads to the sessions and frames
// of all the user's Easels:
//
//	/                  the page, which finds its session in the link
//	/s/ADDRESS/…       a session
//	/assets/BUILD/N/…  the page's files, from a process of that build
//	NAME.localhost     a frame that has an origin of its own
//
// On the process's own port, any other path leads to its session.
type Door struct {
	Gateway *gateway.Gateway
	// Own serves the process's session.
	Own http.HandlerFunc
	// Stored serves the session with an address or id that no process has mounted. The request's path lacks its prefix.
	Stored func(w http.ResponseWriter, r *http.Request, key string)
}

// The prefixes of the names that are mounted.
const (
	sessionPrefix = "session-"
	framePrefix   = "frame-"
	buildPrefix   = "build-"
)

// probeName is asked for by the page, to learn whether its browser resolves names under localhost.
const probeName = "probe"

// MountSession has every door lead to a session's handler. It fails with [gateway.ErrTaken] if another process has the address.
func (d Door) MountSession(address string, h http.Handler) (unmount func(), err error) {
	return d.Gateway.Mount(sessionPrefix+address, withinSession(h))
}

// MountFrame has every door lead to a handler, for the host NAME.localhost and those under it. The handler must guard itself.
func (d Door) MountFrame(name string, h http.Handler) (unmount func(), err error) {
	return d.Gateway.Mount(framePrefix+name, h)
}

// MountAssets lets a holder of another release hand out this one's files.
func (d Door) MountAssets() error {
	_, err := d.Gateway.Mount(buildPrefix+ui.Build+"-"+strconv.Itoa(d.Gateway.OwnPort()), secured(serveAsset))
	return err
}

// Serves reports whether a running session has an address.
func (d Door) Serves(address string) bool { return d.Gateway.Serves(sessionPrefix + address) }

// RouteSession passes a request that [Door.Stored] was given on to the running session with an address.
func (d Door) RouteSession(w http.ResponseWriter, r *http.Request, address string) {
	r = r.Clone(r.Context())
	r.URL.Path, r.URL.RawPath = "/s/"+address+r.URL.Path, ""
	d.Gateway.Route(w, r, sessionPrefix+address, unavailable("This session is starting."))
}

func (d Door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if name, isFrame := strings.CutSuffix(hostName(r), ".localhost"); isFrame && name == probeName {
		w.WriteHeader(http.StatusNoContent)
	} else if isFrame {
		d.Gateway.Route(w, r, framePrefix+name[strings.LastIndexByte(name, '.')+1:], func(w http.ResponseWriter, r *http.Request) {
			if d.admits(hostName(r)) {
				d.servePage(w, r)
			} else {
				unavailable("This is not running.")(w, r)
			}
		})
	} else {
		d.servePage(w, r)
	}
}

// servePage serves a request for the page's own origin.
func (d Door) servePage(w http.ResponseWriter, r *http.Request) {
	if refusal := d.refuse(r); refusal != "" {
		secured(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, refusal, http.StatusForbidden) })(w, r)
		return
	}
	first, second, _ := segments(r)
	switch {
	case first == "s":
		d.Gateway.Route(w, r, sessionPrefix+second, withinSession(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			d.Stored(w, r, second)
		})))
	case first == "assets" && second == ui.Build:
		secured(serveAsset)(w, r)
	case first == "assets":
		d.Gateway.Route(w, r, d.Gateway.Find(buildPrefix+second+"-"), secured(http.NotFound))
	case d.Gateway.Direct(r):
		d.Own(w, r)
	default:
		New(Config{}).ServeHTTP(w, r)
	}
}

func hostName(r *http.Request) string {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = strings.Trim(r.Host, "[]")
	}
	return strings.ToLower(host)
}

// segments splits a request's path after its second segment.
func segments(r *http.Request) (first, second, rest string) {
	first, rest, _ = strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	second, rest, _ = strings.Cut(rest, "/")
	return first, second, rest
}

// withinSession takes "/s/ADDRESS" from the path.
func withinSession(h http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, key, _ := segments(r)
		if r.URL.Path == "/s/"+key {
			http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
			return
		}
		http.StripPrefix("/s/"+key, h).ServeHTTP(w, r)
	}
}

func unavailable(why string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Refresh", "1")
		gateway.Fail(w, r, why, http.StatusServiceUnavailable)
	}
}

// serveAsset serves /assets/BUILD/N/NAME. A browser does not import again from an address that failed, so any N will do.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	_, _, rest := segments(r)
	_, name, _ := strings.Cut(rest, "/")
	if name == "" || strings.ContainsAny(name, `/\`) {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	if _, err := fs.Stat(ui.Files(), "assets/"+name+ui.Compressed); err == nil { // which every browser takes
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Content-Encoding", "gzip")
		name += ui.Compressed
	}
	http.ServeFileFS(w, r, ui.Files(), "assets/"+name)
}
