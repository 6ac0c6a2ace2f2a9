package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/jsonx"
)

// ExportURL returns where a caller gets the [export.File] of a surface, or for "" of the whole session.
func ExportURL(port int, surfaceID string) string {
	return fmt.Sprintf("http://127.0.0.1:%d/export?surface=%s", port, url.QueryEscape(surfaceID))
}

func exportRequests(source export.Source) map[string]handler {
	return map[string]handler{
		"export": handleSlow(func(_ context.Context, p struct{ Surface string }) (any, error) { return source.File(p.Surface) }),
	}
}

func serveExport(source export.Source) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		file, err := source.File(r.URL.Query().Get("surface"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(jsonx.Marshal(file)) // the caller has gone
	}
}
