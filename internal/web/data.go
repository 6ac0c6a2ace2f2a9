package web

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/easel/easel/internal/tables"
)

// maxWindow is how many rows a page gets at once.
const maxWindow = 500

// dataRequests give the page the rows of tables and the series of charts.
func dataRequests(h *tables.Service) map[string]handler {
	type window struct {
		tables.Query
		Start, Count int
	}
	type rows struct {
		tables.Ref
		IDs []string
	}
	return map[string]handler{
		"series": handleSlow(func(_ context.Context, ref tables.Ref) (any, error) { return h.Series(ref) }),
		"rows": handleSlow(func(_ context.Context, p window) (any, error) {
			return h.Window(p.Query, p.Start, min(p.Count, maxWindow))
		}),
		"missing_rows": handleSlow(func(_ context.Context, p rows) (any, error) { return h.Missing(p.Ref, p.IDs) }),
	}
}

// serveRows streams all of a table's rows, which can be more than a message on the socket should hold.
func (s *Server) serveRows(w http.ResponseWriter, r *http.Request) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !sameToken(token, s.cfg.Tokens.Viewer) && !sameToken(token, s.cfg.Tokens.Owner) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "This needs the page's token.", http.StatusUnauthorized)
		return
	}
	if !s.enter() {
		return
	}
	defer s.active.Done()
	var p struct {
		tables.Query
		Format string
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&p)
	delimiter, known := map[string]rune{"csv": ',', "tsv": '\t'}[p.Format]
	if err != nil || !known {
		http.Error(w, "The body must be JSON that names a table and the format csv or tsv.", http.StatusBadRequest)
		return
	}
	write, err := s.cfg.Tables.Export(p.Query, delimiter)
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_ = write(w) // the page has gone
}
