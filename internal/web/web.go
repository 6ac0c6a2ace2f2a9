// Package web is Easel's side of HTTP: the [Door] that leads to every session, and each session's handler, with the
// WebSocket that carries the page's events and requests, and the routes for programs.
//
// Every route passes through the door's guard. The files are the same for everyone; all else needs a token. The
// page's travels in the link's fragment and then in the socket's first message, never in a cookie or a request line.
package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/easel/easel/internal/frames"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/overview"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/ticket"
	"github.com/easel/easel/ui"
)

// Config configures a handler. With the zero value, it serves the page and lets nobody in.
type Config struct {
	// Page is called once a request has shown a token.
	Page   func() (*page.Service, error)
	Access func() Access
	// Tickets has those that a page may exchange for the owner's link.
	Tickets ticket.Book
	// Tools answers MCP, to programs that hold the caller's token.
	Tools http.Handler
	// Apps, if set, serves the frames of MCP Apps to a browser that cannot reach their own origins.
	Apps http.Handler
	// Sessions lists them all. It is needed if Access has a token for that.
	Sessions *overview.Service
	// Frames says what html components may reach. Without it, they reach nothing.
	Frames *frames.Service
}

// Access has the tokens that open a session. An empty one opens nothing.
type Access struct {
	// All is the owner's token for every session, and Owner that for this one alone.
	All, Owner, Viewer, Caller string
}

func (a Access) all() []string { return []string{a.All} }

func (a Access) owners() []string { return []string{a.All, a.Owner} }

func (a Access) pages() []string { return append(a.owners(), a.Viewer) }

func (a Access) callers() []string { return []string{a.Caller} }

// Loopback returns the origin of a port.
func Loopback(port int) string { return fmt.Sprintf("http://127.0.0.1:%d", port) }

// Link returns the link to the session with an address, for the holder of a token.
func Link(origin, address, token string) string { return origin + "/#token=" + address + token }

// ToolsURL returns where a session on a port answers MCP.
func ToolsURL(port int) string { return Loopback(port) + "/mcp" }

// ExportURL returns where a caller gets the export of a surface, or for "" of the whole session.
func ExportURL(port int, surfaceID string) string {
	return Loopback(port) + "/export?surface=" + url.QueryEscape(surfaceID)
}

type handler struct{ Config }

// New returns the handler of one session. A page's socket stays open until its request's context ends.
func New(cfg Config) http.Handler {
	if cfg.Access == nil {
		cfg.Access = func() Access { return Access{} }
	}
	h, files, mux := handler{cfg}, ui.Files(), http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "index.html")
	})
	mux.HandleFunc("GET /frame", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", cfg.Frames.SandboxPolicy(r.URL.Query().Get("name")))
		http.ServeFileFS(w, r, files, "frame.html")
	})
	mux.HandleFunc("GET /ws", h.serveSocket)
	const pages, callers = "the page's token", "the session's caller token, which `easel serve` prints"
	mux.Handle("POST /rows", h.requireToken(serveRows, pages, Access.pages))
	mux.Handle("POST /uploads", h.requireToken(takeUpload, pages, Access.pages))
	mux.Handle("GET /uploads", h.requireToken(serveUpload, pages, Access.pages))
	mux.Handle("GET /export", h.requireToken(serveExport, callers, Access.callers))
	mux.Handle("/mcp", h.requireToken(h.serveTools, callers, Access.callers))
	mux.Handle("GET /apps", h.requireToken(linkApps, callers, Access.callers))
	if cfg.Apps != nil {
		mux.Handle("/apps/", cfg.Apps)
	}
	h.routeSessions(mux)
	return secured(mux.ServeHTTP)
}

func (h handler) serveTools(w http.ResponseWriter, r *http.Request, _ *page.Service) {
	h.Tools.ServeHTTP(w, r)
}

func serveRows(w http.ResponseWriter, r *http.Request, p *page.Service) {
	var download page.Download
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&download); err != nil {
		http.Error(w, "The body must be JSON that names a table and a format.", http.StatusBadRequest)
		return
	}
	write, err := p.Download(download)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_ = write(w) // the page has gone
}

func serveExport(w http.ResponseWriter, r *http.Request, p *page.Service) {
	file, err := p.Export.File(r.Context(), r.URL.Query().Get("surface"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(jsonx.Marshal(file)) // the caller has gone
}
