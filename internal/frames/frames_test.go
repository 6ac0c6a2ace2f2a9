package frames_test

import (
	"fmt"
	"testing"

	"go.uber.org/goleak"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestOnlyTheOwnerAllowsAndOnlyPlainHosts(t *testing.T) {
	app := easeltest.Start(t, easeltest.Options(t))
	agent := easeltest.Connect(t, app, easeltest.Client{})
	link := agent.Call("render_ui", `{"surface_id":"s","component":{"type":"html","html":"x"}}`).Get("page").Str
	viewer, owner := easeltest.Open(t, link), easeltest.Open(t, app.Current().OwnerLink())
	hosts := func(host string) map[string]any {
		return map[string]any{"type": "allow_hosts", "surface": "s", "hosts": []string{host}}
	}
	ownPort := map[string]any{"type": "allow_port", "port": app.Current().Info().Port, "allow": true}

	for _, request := range []map[string]any{hosts("https://cdn.test"), ownPort} {
		if code := viewer.Request(request); code != fault.From(session.ErrNotOwner).Code {
			t.Errorf("the agent's link got %q for %v", code, request)
		}
	}
	for _, request := range []map[string]any{
		ownPort, hosts(""), hosts("https:"), hosts("https://*.test"), hosts("https://cdn.test; frame-src *"), hosts("http://name.localhost"),
		hosts(fmt.Sprint("http://0.0.0.0:", ownPort["port"])),
	} {
		if code := owner.Request(request); code != fault.InvalidArgument {
			t.Errorf("the owner got %q for %v", code, request)
		}
	}
	owner.Request(hosts("https://cdn.test"))
	if got := viewer.AskRoot("html_frame", nil).Get("result.allowed").Raw; got != `["https://cdn.test"]` {
		t.Errorf("the html may load from %s", got)
	}
}
