package web

import (
	"cmp"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
)

// pagePolicy lets the page run its own files and nothing else, and frame the canvases' proxies.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
	"connect-src 'self'; frame-src 'self' http://127.0.0.1:*; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// framePolicy is for the frame that holds an html component. It may run any script, in an origin of its
// own, and reaches the network only if the user allowed that.
func framePolicy(network bool) string {
	sources := "data: blob:"
	if network {
		sources += " http: https: ws: wss:"
	}
	return fmt.Sprintf("sandbox allow-scripts allow-forms; default-src 'none'; "+
		"script-src 'unsafe-inline' 'unsafe-eval' %[1]s; style-src 'unsafe-inline' %[1]s; img-src %[1]s; font-src %[1]s; "+
		"media-src %[1]s; connect-src %[1]s; worker-src blob:; frame-src 'none'; form-action 'none'; base-uri 'none'; "+
		"frame-ancestors 'self'", sources)
}

// guard wraps every route. It turns away requests that were addressed to another name, as after DNS
// rebinding, or that come from another site's page, and sets the headers that every response needs.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		port := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr).Port
		hosts := []string{fmt.Sprintf("127.0.0.1:%d", port), fmt.Sprintf("localhost:%d", port)}
		h := w.Header()
		h.Set("Content-Security-Policy", pagePolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cache-Control", "no-cache")
		if !slices.Contains(hosts, strings.ToLower(r.Host)) {
			http.Error(w, "Easel answers only at "+hosts[0], http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
			http.Error(w, "Easel answers only its own page", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// requireToken asks for one of the tokens: as a bearer token or, from clients that take only a URL, in the query.
func requireToken(next http.HandlerFunc, what string, tokens ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.URL.Query().Get("token"))
		if !slices.ContainsFunc(tokens, func(token string) bool { return sameToken(given, token) }) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this needs "+what, http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func sameToken(given, want string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}
