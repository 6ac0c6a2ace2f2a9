package proxy

import (
	"fmt"
	"html"
	"net/http"
	"strings"

	"github.com/easel/easel/internal/gateway"
)

const waitingPage = `<!doctype html>
<html lang="en">
<script src="` + scriptPath + `" data-waiting></script>
<title>Waiting for the %[1]s</title>
<style>
body { display: grid; place-content: center; box-sizing: border-box; min-height: 100vh; margin: 0; padding: 24px;
  background: var(--background-color-default); color: var(--text-color-default);
  font: 14px/20px var(--font-sans, sans-serif); text-align: center }
h1 { margin: 0 0 4px; font-size: 16px; font-weight: 600 }
p { max-width: 46ch; margin: 0; color: var(--text-color-muted) }
</style>
<main>
<h1>Waiting for the %[1]s</h1>
<p>%[2]s</p>
<p>This page keeps trying. If it stays, %[3]s.</p>
</main>
`

// unavailable answers a request that the provider cannot, in a way that lets the client recover
// by itself once the provider is back.
func (c Config) unavailable(w http.ResponseWriter, r *http.Request, status int, reason string) {
	accept := r.Header.Get("Accept")
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case r.Method == http.MethodGet && strings.Contains(accept, "text/html"):
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Refresh", "2")
		w.WriteHeader(status)
		fmt.Fprintf(w, waitingPage, c.Subject, html.EscapeString(reason), c.Advice)
	default:
		gateway.Fail(w, r, "The "+c.Subject+" is unavailable. "+reason, status)
	}
}
