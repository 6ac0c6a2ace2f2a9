// Package proxy gives a canvas instance an origin of its own, which outlives the server that its
// provider starts, and adds the host's theme script to the documents that it serves.
//
// A [Proxy] listens on loopback, answers only to its own name and its own pages, and connects to nothing but the
// loopback address that it was given. The provider sees each request as if the browser had come
// straight to it: the path and query are untouched, and Host and Origin are its own. Streams and
// upgrades pass at once, and have no deadline. The proxy neither sets nor reads a cookie, because
// cookies reach every port of a host.
package proxy

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/safe"
)

// The proxy keeps scriptPath and [addressPath] for itself.
const scriptPath = "/.easel/theme.js"

// Config describes a [Proxy].
type Config struct {
	// Port is the port to listen on if it is free. Otherwise, or if it is zero, the system picks one.
	// Keep [Proxy.Port] and ask for it again: the page's localStorage belongs to it, so it
	// must never go to another document.
	Port int
	// Script is JavaScript that runs in each document before anything of the document's own.
	// If empty, documents get no script.
	Script []byte
	// Embedder is the origin of the page that frames the canvas, which is then allowed to even if
	// the provider forbids framing. If empty, the provider's rule stands.
	Embedder string
	// Entries are digests of the targets that the instance has had, from [WithEntry].
	Entries []string
	// BeforeCode, if set, is called before a request for what the browser may run is forwarded. It may clear the target.
	BeforeCode func()
}

// A Proxy serves one canvas instance. Its methods may be called concurrently.
type Proxy struct {
	config Config
	port   int
	server *http.Server
	served chan struct{}

	mu       sync.Mutex
	upstream *upstream // nil while there is no target
	entry    string    // the path, query and fragment of the latest target
	entries  []string
}

type connKey struct{}

// Listen starts a proxy with no target.
func Listen(config Config) (*Proxy, error) {
	listener, err := listen(config.Port)
	if err != nil {
		return nil, fmt.Errorf("listen for a canvas: %w", err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	p := &Proxy{config: config, port: port, served: make(chan struct{}), entry: "/", entries: config.Entries}
	p.server = &http.Server{
		Handler:           http.HandlerFunc(p.serve),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          debugLog(),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
	}
	safe.Go(func() {
		defer close(p.served)
		_ = p.server.Serve(listener) // ends with Close
	})
	return p, nil
}

func listen(wanted int) (net.Listener, error) {
	if wanted != 0 {
		if listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(wanted)); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp4", "127.0.0.1:0")
}

// Port returns the port that the proxy listens on.
func (p *Proxy) Port() int { return p.port }

// URL returns the address to show: the latest target, on the proxy's origin.
func (p *Proxy) URL() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return fmt.Sprintf("http://127.0.0.1:%d%s", p.port, p.entry)
}

// SetTarget forwards to the server of rawURL, which must be an http or https URL on loopback.
// If that is another server than before, requests to the old one are cut off.
// After an error, the target is as it was.
func (p *Proxy) SetTarget(rawURL string) error {
	target, err := parseTarget(rawURL)
	if err != nil {
		return err
	}
	if target.Port() == strconv.Itoa(p.port) {
		return fmt.Errorf("canvas URL %q is the address of its own proxy", rawURL)
	}
	p.mu.Lock()
	p.entry, p.entries = target.RequestURI(), WithEntry(p.entries, rawURL)
	if target.Fragment != "" {
		p.entry += "#" + target.EscapedFragment()
	}
	old := p.upstream
	if old != nil && old.origin == originOf(target) {
		p.mu.Unlock()
		return nil
	}
	p.upstream = newUpstream(target, p.config)
	p.mu.Unlock()
	old.close()
	return nil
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
func (p *Proxy) Close() error {
	err := p.server.Close()
	<-p.served
	p.ClearTarget()
	return err
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	// The provider gets its own name as Host, so only this check stands against DNS rebinding.
	port := strconv.Itoa(p.port)
	if r.Host != "127.0.0.1:"+port && !strings.EqualFold(r.Host, "localhost:"+port) {
		http.Error(w, "This canvas is served only at 127.0.0.1:"+port+".", http.StatusForbidden)
		return
	}
	if foreign(r, p.config.Embedder) {
		http.Error(w, "This canvas answers only its own pages. Open it from Easel.", http.StatusForbidden)
		return
	}
	if r.URL.Path == scriptPath {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "no-cache")
		_, _ = w.Write(p.config.Script)
		return
	}
	if r.URL.Path == addressPath {
		p.serveAddress(w, r)
		return
	}

	passive := []string{"empty", "image", "font", "audio", "video", "track", "websocket"}
	if p.config.BeforeCode != nil && !slices.Contains(passive, r.Header.Get("Sec-Fetch-Dest")) {
		p.config.BeforeCode()
	}

	p.mu.Lock()
	up, entry, moved := p.upstream, p.entry, p.successor(r.URL.RequestURI())
	if up != nil {
		up.requests.Add(1) // under the lock, so that it comes before close's Wait
	}
	p.mu.Unlock()
	if up == nil {
		unavailable(w, r, http.StatusServiceUnavailable, "Its extension is not running.")
		return
	}
	defer up.requests.Done()
	up.forward(w, r, wantsDocument(r, entry), moved)
}
