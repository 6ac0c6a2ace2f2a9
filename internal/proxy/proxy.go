// Package proxy gives a server on loopback, such as a canvas's, an origin that outlives it, and adds the host's script to the
// documents that it serves.
//
// A [Proxy] is a handler for a name under localhost, and takes a port of its own only for a browser that cannot resolve those. It
// answers only its own pages, and connects to nothing but the loopback address that it was given. The provider sees each request as
// if the browser had come straight to it: the path and query are untouched, and Host and Origin are its own. Streams and upgrades
// pass at once, and have no deadline.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/gateway"
	"github.com/easel/easel/internal/safe"
)

// The paths that the proxy keeps for itself. At the second, the page learns whether it can reach the port.
const (
	scriptPath = "/.easel/theme.js"
	probePath  = "/.easel/probe"
)

// maxEmbedders bounds the origins that may frame a proxy's own port.
const maxEmbedders = 8

// Config describes a [Proxy].
type Config struct {
	// Script is JavaScript that runs in each document before anything of the document's own.
	// If empty, documents get no script.
	Script []byte
	// BeforeCode, if set, is called before a request for what the browser may run is forwarded. It may clear the target.
	BeforeCode func()
	// Subject is what its messages call the server, and Advice what they tell a user who waits for it. By default, they
	// are for a canvas.
	Subject, Advice string
	// OnlyInPage keeps other pages on the machine from framing its documents.
	OnlyInPage bool
}

// A Proxy serves one origin. Its methods may be called concurrently.
type Proxy struct {
	config  Config
	serving safe.Group

	mu       sync.Mutex
	upstream *upstream // nil while there is no target
	entry    string    // the path, query and fragment of the latest target
	// server and port are set once it has a port of its own, and embedders are the pages that may frame that.
	server    *http.Server
	port      int
	embedders []string
}

// New returns a proxy with no target and no port.
func New(config Config) *Proxy {
	config.Subject = cmp.Or(config.Subject, "canvas")
	config.Advice = cmp.Or(config.Advice, "restart the extension from the + menu in Easel")
	return &Proxy{config: config, entry: "/"}
}

type connKey struct{}

// Listen has the proxy answer on a port of 127.0.0.1 too, which it may do once. The localStorage there belongs to the port, so
// that must never go to another document.
func (p *Proxy) Listen(port int) error {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: http.HandlerFunc(p.servePort), ReadHeaderTimeout: time.Minute, ErrorLog: debugLog(),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.server, p.port = server, listener.Addr().(*net.TCPAddr).Port
	p.serving.Go(func() { _ = server.Serve(listener) }) // ends with Close
	return nil
}

// Port returns the proxy's own port, or 0.
func (p *Proxy) Port() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.port
}

// Admit lets the page at an origin frame the proxy's own port.
func (p *Proxy) Admit(origin string) error {
	if !validOrigin().MatchString(origin) {
		return fmt.Errorf("%q is not an origin", origin)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.embedders, origin) {
		p.embedders = slices.Concat(p.embedders[max(0, len(p.embedders)+1-maxEmbedders):], []string{origin})
	}
	return nil
}

// Entry returns the path, query and fragment of the latest target, which are the same on the proxy's origins.
func (p *Proxy) Entry() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.entry
}

// SetTarget forwards to the server of rawURL, which must be an http or https URL on loopback.
// If that is another server than before, requests to the old one are cut off.
// After an error, the target is as it was.
func (p *Proxy) SetTarget(rawURL string) error {
	target, err := parseTarget(rawURL)
	if err != nil {
		return err
	}
	if target.Port() == strconv.Itoa(p.Port()) {
		return fmt.Errorf("canvas URL %q is the address of its own proxy", rawURL)
	}
	p.mu.Lock()
	p.entry = target.RequestURI()
	if target.Fragment != "" {
		p.entry += "#" + target.EscapedFragment()
	}
	old := p.upstream
	if old != nil && old.origin == originOf(target) {
		p.mu.Unlock()
		return nil
	}
	p.upstream = newUpstream(target)
	p.mu.Unlock()
	old.close()
	return nil
}

// Reach reports why the target takes no connection, if it does not. It sends no request.
func (p *Proxy) Reach(ctx context.Context) error {
	p.mu.Lock()
	up := p.upstream
	p.mu.Unlock()
	if up == nil {
		return errors.New("there is no target")
	}
	address := up.host
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += ":" + up.scheme
	}
	conn, err := up.transport.DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// ClearTarget stops forwarding, drops every connection that has a request or stream open, and waits
// for those to end. Call it when the provider is lost, and before the provider's onClose, which may
// wait for its clients to leave. Until the next [Proxy.SetTarget], visitors are asked to wait.
func (p *Proxy) ClearTarget() {
	p.mu.Lock()
	old := p.upstream
	p.upstream = nil
	p.mu.Unlock()
	old.close()
}

// Close drops all connections and frees the port. Closing twice is harmless.
func (p *Proxy) Close() (err error) {
	p.mu.Lock()
	server := p.server
	p.mu.Unlock()
	if server != nil {
		err = server.Close()
	}
	p.serving.Wait()
	p.ClearTarget()
	return err
}

// A visit is what differs between a request for the proxy's name and one for its port.
type visit struct {
	conn net.Conn
	// embedders are the origins of the pages that may frame it.
	embedders []string
	// crossSite is set if its cookies are a third party's to the browser.
	crossSite bool
	// document is set if the answer is to be shown as a page, which then gets the script if there is one.
	document bool
}

// ServeHTTP serves a request that a [gateway.Gateway] has routed by the proxy's name. The page is then on the same port.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.serve(w, r, visit{conn: gateway.Conn(r), embedders: PageOrigins(r), crossSite: true})
}

func (p *Proxy) servePort(w http.ResponseWriter, r *http.Request) {
	// The provider gets its own name as Host, so only this check stands against DNS rebinding.
	if host, _, _ := net.SplitHostPort(r.Host); host != "127.0.0.1" && !strings.EqualFold(host, "localhost") {
		http.Error(w, "This "+p.config.Subject+" is served only at 127.0.0.1.", http.StatusForbidden)
		return
	}
	if r.URL.Path == probePath {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	p.mu.Lock()
	embedders := p.embedders
	p.mu.Unlock()
	p.serve(w, r, visit{conn: r.Context().Value(connKey{}).(net.Conn), embedders: embedders})
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request, v visit) {
	if foreign(r, v.embedders) {
		http.Error(w, "This "+p.config.Subject+" answers only its own pages. Open it from Easel.", http.StatusForbidden)
		return
	}
	if r.URL.Path == scriptPath {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "no-cache")
		_, _ = w.Write(p.config.Script)
		return
	}

	passive := []string{"empty", "image", "font", "audio", "video", "track", "websocket"}
	if p.config.BeforeCode != nil && !slices.Contains(passive, r.Header.Get("Sec-Fetch-Dest")) {
		p.config.BeforeCode()
	}

	p.mu.Lock()
	up, entry := p.upstream, p.entry
	if up != nil {
		up.requests.Add(1) // under the lock, so that it comes before close's Wait
	}
	p.mu.Unlock()
	if up == nil {
		p.config.unavailable(w, r, http.StatusServiceUnavailable, "Its server is not running.")
		return
	}
	defer up.requests.Done()
	v.document = wantsDocument(r, entry)
	up.forward(w, r, v, p.config)
}
