package web

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"

	"github.com/easel/easel/internal/page"
)

// pagePolicy lets the page run its own files and nothing else, and look for and frame the origins of canvases.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
	"connect-src 'self' http://*.localhost:* http://127.0.0.1:*; frame-src 'self' http://*.localhost:* http://127.0.0.1:*; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// secured sets the headers that every response of the page's origin needs.
func secured(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", pagePolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cache-Control", "no-cache")
		next(w, r)
	}
}

// authorize asks for one of the tokens: as a bearer token or, from clients that take only a URL, in the query.
func (h handler) authorize(w http.ResponseWriter, r *http.Request, what string, tokens func(Access) []string) bool {
	given := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.URL.Query().Get("token"))
	if !isAmong(given, tokens(h.Access())) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "this needs "+what, http.StatusUnauthorized)
		return false
	}
	return true
}

// requireToken serves a route of the session to those who have one of the tokens.
func (h handler) requireToken(
	next func(http.ResponseWriter, *http.Request, *page.Service), what string, tokens func(Access) []string,
) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !h.authorize(w, r, what, tokens) {
			return
		}
		p, err := h.Page()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		next(w, r, p)
	}
}

func isAmong(given string, tokens []string) bool {
	return given != "" && slices.ContainsFunc(tokens, func(token string) bool {
		return subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
	})
}
