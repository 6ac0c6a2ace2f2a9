package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/web"
	"github.com/easel/easel/ui"
)

func serve(t *testing.T, opts app.Options) (link string) {
	link, err := easeltest.Start(t, opts).Current().Link()
	easeltest.Check(t, err)
	return link
}

func TestGuards(t *testing.T) {
	const sandbox = "sandbox allow-scripts allow-forms;"
	for _, c := range []struct {
		name, request, host, origin string
		network                     bool
		status                      int
		policy, never               string
	}{
		{name: "page", request: "GET /", status: 200, policy: "frame-ancestors 'none'", never: "unsafe-eval"},
		{name: "by name", request: "GET /assets/BUILD/0/app.js", host: "localhost:PORT", origin: "http://localhost:PORT", status: 200},
		{name: "frame", request: "GET /s/ADDRESS/frame", status: 200, policy: sandbox, never: "http"},
		{
			name: "frame with network", request: "GET /s/ADDRESS/frame", network: true, status: 200,
			policy: "connect-src data: blob: http: https:", never: "allow-same-origin",
		},
		{name: "frame outside its sandbox", request: "GET /s/ADDRESS/frame.html", status: 404},
		{name: "frame as an asset", request: "GET /assets/BUILD/0/..%2Fframe.html", status: 404},
		{name: "by a forwarded port", request: "GET /s/ADDRESS/", host: "localhost:1", origin: "http://localhost:1", status: 200},
		{name: "another host", request: "GET /", host: "easel.example:PORT", status: 403},
		{name: "another origin", request: "GET /s/ADDRESS/ws", origin: "http://easel.example", status: 403},
		{name: "another port's page", request: "GET /s/ADDRESS/ws", origin: "http://127.0.0.1:1", status: 403},
		{name: "sandboxed frame", request: "GET /s/ADDRESS/ws", origin: "null", status: 403},
		{name: "another method", request: "POST /", status: 405},
	} {
		t.Run(c.name, func(t *testing.T) {
			opts := easeltest.Options(t)
			opts.HTMLNetwork = c.network
			link, err := url.Parse(serve(t, opts))
			easeltest.Check(t, err)
			address := strings.TrimPrefix(link.Fragment, "token=")[:store.AddressLength]
			method, path, _ := strings.Cut(strings.NewReplacer("ADDRESS", address, "BUILD", ui.Build).Replace(c.request), " ")
			req, err := http.NewRequestWithContext(t.Context(), method, "http://"+link.Host+path, nil)
			easeltest.Check(t, err)
			req.Host = strings.Replace(c.host, "PORT", link.Port(), 1)
			if c.origin != "" {
				req.Header.Set("Origin", strings.Replace(c.origin, "PORT", link.Port(), 1))
			}
			resp, err := http.DefaultClient.Do(req)
			easeltest.Check(t, err)
			defer resp.Body.Close()
			policy := resp.Header.Get("Content-Security-Policy")
			if resp.StatusCode != c.status || !strings.Contains(policy, c.policy) || c.never != "" && strings.Contains(policy, c.never) {
				t.Errorf("got %s with policy %q", resp.Status, policy)
			}
			if policy == "" || resp.Header.Get("X-Content-Type-Options") != "nosniff" || len(resp.Cookies()) > 0 {
				t.Errorf("headers: %v", resp.Header)
			}
		})
	}
}

func TestTokens(t *testing.T) {
	opts := easeltest.Options(t)
	link := serve(t, opts)
	list, err := opts.Project.List()
	easeltest.Check(t, err)
	info := list[0].Info
	if easeltest.Open(t, link).Snapshot.Get("owner").Bool() {
		t.Error("the agent's link can approve")
	}
	if !easeltest.Open(t, web.Link(web.Loopback(info.Port), "", info.Tokens.Owner)).Snapshot.Get("owner").Bool() {
		t.Error("the user's link cannot approve")
	}
	for _, token := range []string{"", "wrong", info.Tokens.Caller} {
		_, data, err := easeltest.Dial(t, web.Link(web.Loopback(info.Port), "", token)).Conn.Read(t.Context())
		if websocket.CloseStatus(err) != 4401 {
			t.Errorf("token %q got %s, %v", token, data, err)
		}
	}
}

func TestBadRequestsAreAnsweredAndOtherTabsKeptUp(t *testing.T) {
	link := serve(t, easeltest.Options(t))
	page, other := easeltest.Open(t, link), easeltest.Open(t, link)
	for _, c := range []struct {
		request map[string]any
		code    string
	}{
		{map[string]any{"type": "dance"}, "invalid_argument"},
		{map[string]any{"type": "say", "text": 5}, "invalid_argument"},
		{map[string]any{"type": "say", "text": " "}, "invalid_argument"},
		{map[string]any{"type": "say", "text": strings.Repeat("x", 1<<20+1)}, "limit_exceeded"},
		{map[string]any{"type": "act", "surface": "gone"}, "control_changed"},
		{map[string]any{"type": "release", "seq": 9}, "message_changed"},
		{map[string]any{"type": "close", "surface": "gone"}, ""},
		{map[string]any{"type": "say", "text": "still here"}, ""},
	} {
		if code := page.Request(c.request); code != c.code {
			t.Errorf("%.20v got %q, want %q", c.request, code, c.code)
		}
	}
	other.Await("entry.summary", "still here")
}
