package mcpapp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/web"
)

// openView plays a wrapper whose app declares some hosts, and all of whose tools need consent. It returns the view's id.
func openView(t *testing.T, s *app.OpenSession, hosts ...string) (id string) {
	_, err := s.Link()
	easeltest.Check(t, err)
	stream, err := web.DialApps(t.Context(), s.Info().Port, s.Info().Tokens.Caller)
	easeltest.Check(t, err)
	conn := rpc.New(stream, stream)
	document := map[string]any{
		"mimeType": mcpapp.MIMEType, "text": "<p>App",
		"_meta": map[string]any{"ui": map[string]any{"csp": map[string]any{"connectDomains": hosts}}},
	}
	answer := map[string]any{"name": "write", "contents": []any{document}} // which does for a tool and for a resource
	go func() { _ = conn.Serve(func(r rpc.Request) { conn.Reply(r, answer, nil) }, func([]byte) {}) }()
	easeltest.Check(t, conn.Notify(mcpapp.MethodHello, mcpapp.Server{Name: "server", Key: "key"}))
	opened, err := conn.Call(t.Context(), mcpapp.MethodOpen, mcpapp.Content{
		Tool: json.RawMessage(`{"name":"show","_meta":{"ui/resourceUri":"ui://a"}}`), Arguments: json.RawMessage("{}"),
	})
	easeltest.Check(t, err)
	easeltest.Check(t, json.Unmarshal(opened, &id))
	_, err = conn.Call(t.Context(), mcpapp.MethodFinish, mcpapp.Ending{View: id, Result: json.RawMessage("{}")})
	easeltest.Check(t, err)
	return id
}

// callTool returns once the owner is being asked.
func callTool(p *easeltest.Page, view string) {
	p.Send(map[string]any{
		"type": "app_request", "id": "call", "view": view, "method": "tools/call", "params": map[string]any{"name": "write"},
	})
	p.Await("entry.live", "true")
}

func TestAReloadDeclinesNothing(t *testing.T) {
	s := easeltest.Start(t, easeltest.Options(t)).Current()
	view := openView(t, s)
	before, after := easeltest.Open(t, s.OwnerLink()), easeltest.Open(t, s.OwnerLink())
	callTool(before, view)
	after.Await("entry.live", "true")
	easeltest.Check(t, before.Conn.CloseNow())
	callTool(after, view)
}

func TestClosingAnAppWithdrawsItsQuestion(t *testing.T) {
	s := easeltest.Start(t, easeltest.Options(t)).Current()
	view := openView(t, s)
	p := easeltest.Open(t, s.OwnerLink())
	callTool(p, view)
	p.Send(map[string]any{"type": "close_app", "id": "close", "view": view})
	if reply := p.Await("id", "call"); reply.Get("error.code").Str != "app_closed" || len(s.Session.Summary().Live) > 0 {
		t.Errorf("the app got %s, and the user is asked %v", reply.Raw, s.Session.Summary().Live)
	}
}

func TestAnAppReachesNoPortOfAnotherFrame(t *testing.T) {
	opts := easeltest.Options(t)
	s := easeltest.Start(t, opts).Current()
	canvas := proxy.New(proxy.Config{})
	defer canvas.Close()
	port, err := proxy.PortsIn(opts.Extensions.Home).Give(canvas, "http://localhost", "canvas", 0)
	easeltest.Check(t, err)
	view := openView(t, s, web.Loopback(port), "https://api.test")

	name := easeltest.Dial(t, s.OwnerLink()).Await("type", "apps").Get("apps.0.name").Str
	address := fmt.Sprint(web.Loopback(s.Info().Port), "/apps/", name, "/", view)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	easeltest.Check(t, err)
	response, err := http.DefaultClient.Do(request)
	easeltest.Check(t, err)
	defer response.Body.Close()
	if policy := response.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "connect-src data: blob: https://api.test;") {
		t.Errorf("the policy is %s", policy)
	}
}
