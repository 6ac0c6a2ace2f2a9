package web

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/overview"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/store"
)

// routeSessions adds the list of sessions, which only the token that opens them all may see.
func (h handler) routeSessions(mux *http.ServeMux) {
	mux.HandleFunc("GET /sessions", h.watchSessions)
	mux.Handle("GET /sessions/search", h.answer(func(r *http.Request) (any, error) {
		return h.Sessions.Search(r.Context(), r.URL.Query().Get("text"))
	}))
	mux.Handle("GET /sessions/{id}/export", h.answer(func(r *http.Request) (any, error) {
		return h.Sessions.Export(r.Context(), r.PathValue("id"))
	}))
	mux.Handle("DELETE /sessions/{id}", h.answer(func(r *http.Request) (any, error) {
		return nil, h.Sessions.Delete(r.PathValue("id"))
	}))
}

func (h handler) answer(get func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !h.authorize(w, r, "the owner's token", Access.all) {
			return
		}
		result, err := get(r)
		switch {
		case errors.Is(err, overview.ErrUnknown):
			http.Error(w, err.Error(), http.StatusNotFound)
		case errors.Is(err, store.ErrRunning):
			http.Error(w, err.Error(), http.StatusConflict)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Cache-Control", "no-store")
			_, _ = w.Write(jsonx.Marshal(result)) // the page has gone
		}
	}
}

// watchSessions sends the running sessions over a socket, whenever they change.
func (h handler) watchSessions(w http.ResponseWriter, r *http.Request) {
	conn, err := accept(w, r)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already
	if _, ok := admit(r, conn, h.Access().all()); !ok {
		return
	}
	gone, err := h.Sessions.TabOpened()
	if err != nil {
		slog.Warn("an open tab was not noted, so a new session may open another", "error", err)
		gone = func(bool) {}
	}
	var writer safe.Group
	defer writer.Wait()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	writer.Go(func() {
		defer cancel()
		_ = h.Sessions.Watch(ctx, func(rows []overview.Row) error { return wsjson.Write(ctx, conn, rows) })
	})
	_, _, err = conn.Read(ctx) // the page has nothing more to say
	gone(websocket.CloseStatus(err) != -1)
}
