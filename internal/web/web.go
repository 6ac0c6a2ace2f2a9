// Package web is a session's HTTP handler: the page's files, the WebSocket that carries its events and
// requests, and the routes for programs.
//
// Every route passes through one guard. The files are the same for everyone; all else needs a token. The
// page's travels in the link's fragment and then in the socket's first message, never in a cookie or a request line.
package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/ui"
)

// Config configures a handler.
type Config struct {
	Page   *page.Service
	Tokens store.Tokens
	// Tools answers MCP, to programs that hold the caller's token.
	Tools http.Handler
	// HTMLNetwork lets html components reach the network.
	HTMLNetwork bool
}

// Link returns the address of the page on a port, for the holder of a token.
func Link(port int, token string) string {
	return fmt.Sprintf("http://127.0.0.1:%d/#token=%s", port, token)
}

// ToolsURL returns where a session on a port answers MCP.
func ToolsURL(port int) string { return fmt.Sprintf("http://127.0.0.1:%d/mcp", port) }

// ExportURL returns where a caller gets the export of a surface, or for "" of the whole session.
func ExportURL(port int, surfaceID string) string {
	return fmt.Sprintf("http://127.0.0.1:%d/export?surface=%s", port, url.QueryEscape(surfaceID))
}

type handler struct{ Config }

// New returns the handler of one session. A page's socket stays open until its request's context ends.
func New(cfg Config) http.Handler {
	h, files, mux := handler{cfg}, ui.Files(), http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "index.html")
	})
	serveAsset := func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
	}
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	mux.HandleFunc("GET /assets/{attempt}/{name}", serveAsset) // a browser does not import again from an address that failed
	mux.HandleFunc("GET /frame", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", framePolicy(cfg.HTMLNetwork))
		http.ServeFileFS(w, r, files, "frame.html")
	})
	mux.HandleFunc("GET /ws", h.serveSocket)
	mux.Handle("POST /rows", requireToken(h.serveRows, "the page's token", cfg.Tokens.Viewer, cfg.Tokens.Owner))
	mux.Handle("POST /uploads", requireToken(h.takeUpload, "the page's token", cfg.Tokens.Viewer, cfg.Tokens.Owner))
	mux.Handle("GET /uploads", requireToken(h.serveUpload, "the page's token", cfg.Tokens.Viewer, cfg.Tokens.Owner))
	const caller = "the session's caller token, which `easel serve` prints"
	mux.Handle("GET /export", requireToken(h.serveExport, caller, cfg.Tokens.Caller))
	mux.Handle("/mcp", requireToken(cfg.Tools.ServeHTTP, caller, cfg.Tokens.Caller))
	return guard(mux)
}

func (h handler) serveRows(w http.ResponseWriter, r *http.Request) {
	var download page.Download
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&download); err != nil {
		http.Error(w, "The body must be JSON that names a table and a format.", http.StatusBadRequest)
		return
	}
	write, err := h.Page.Download(download)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_ = write(w) // the page has gone
}

func (h handler) serveExport(w http.ResponseWriter, r *http.Request) {
	file, err := h.Page.Export.File(r.Context(), r.URL.Query().Get("surface"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(jsonx.Marshal(file)) // the caller has gone
}
