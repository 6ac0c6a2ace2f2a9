package mcpserver_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

func connect(t testing.TB, c easeltest.Client) *easeltest.Agent {
	return easeltest.Connect(t, easeltest.Start(t, easeltest.Options(t)), c)
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestToolsFitTheirBudgets(t *testing.T) {
	agent := connect(t, easeltest.Client{})
	list, err := agent.ListTools(t.Context(), nil)
	easeltest.Check(t, err)
	within := func(what, text string, budget int) {
		if len(text) == 0 || len(text) >= budget {
			t.Errorf("%s is %d bytes; the budget is %d", what, len(text), budget)
		}
	}
	within("the instructions", agent.InitializeResult().Instructions, 4000)
	within("tools/list", string(jsonx.Marshal(list)), 14_000)
	for _, tool := range list.Tools {
		within(tool.Name, tool.Description, 4000)
		if schema := string(jsonx.Marshal(tool.InputSchema)); strings.Contains(schema, `"$ref"`) || strings.Contains(schema, `"oneOf"`) {
			t.Errorf("%s has a schema that some models refuse: %s", tool.Name, schema)
		}
		if tool.Name == "render_ui" {
			_, example, _ := strings.Cut(tool.Description, "Example: ")
			example, _, _ = strings.Cut(example, "\n")
			if d, err := surface.Parse([]byte(example), ""); err != nil || len(d.Repairs) > 0 {
				t.Errorf("the example %s has a slip: %v", example, err)
			}
		}
	}
}

func TestDrawClickAndClose(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			agent := connect(t, easeltest.Client{Name: "claude-code", Protocol: protocol})
			equal(t, agent.InitializeResult().ProtocolVersion, protocol)
			first := agent.Call("render_ui", easeltest.Button)
			link := first.Get("page").Str
			equal(t, first.Blocks, []string{`{"surface_id":"s","revision":1,"painted":false,"page":"` + link + `"}`})
			page := easeltest.Open(t, link)
			equal(t, page.Snapshot.Get("agent.name").Str, "Claude Code")

			answered := make(chan easeltest.Result, 1)
			go func() {
				r, _ := agent.Try(t.Context(), "render_ui", strings.Replace(easeltest.Button, "{", `{"wait":"yes",`, 1))
				answered <- r
			}()
			drawn := page.Await("type", "surface").Get("surface")
			page.Send(map[string]any{"type": "problem", "surface": "s", "revision": 2, "text": "<boom>"})
			page.Send(map[string]any{"type": "painted", "surface": "s", "revision": 2})
			page.Await("agent.state", "listening")
			page.Click(drawn)
			equal(t, (<-answered).Blocks, []string{
				`{"surface_id":"s","revision":2,"painted":true,"page":"` + link + `","repairs":["wait: read \"yes\" as true"],"problems":["<boom>"]}`,
				easeltest.Clicked,
			})

			page.Click(drawn)
			equal(t, page.Request(map[string]any{"type": "say", "text": "and hurry"}), "")
			equal(t, agent.Call("close_ui", `{"surface_id":"s"}`).Text(), `{"surface_id":"s","closed":true,"pending":1,"held":1}`)
			equal(t, agent.Call("wait_for_user", `null`).Blocks, []string{"and hurry", `{"held":1}`})
		})
	}
}

func TestFailuresAreResultsAndChangeNothing(t *testing.T) {
	agent := connect(t, easeltest.Client{})
	agent.Draw(easeltest.Button)
	for _, c := range [][3]string{
		{"render_ui", `{"surface_id":"s","component":{"type":"carousel"}}`, "surface_invalid"},
		{"close_ui", `{"surface_id":"other"}`, "surface_not_found"},
		{"close_ui", `{}`, "invalid_argument"},
		{"wait_for_user", `{"timeout_seconds":"soon"}`, "invalid_argument"},
	} {
		r, err := agent.Try(t.Context(), c[0], c[1])
		easeltest.Check(t, err)
		equal(t, []any{r.IsError, r.Get("code").Str, r.Get("@keys").Raw}, []any{true, c[2], `["code","message"]`})
	}
	equal(t, agent.Call("render_ui", easeltest.Button).Get("revision").Raw, "2")
}

func TestWaitsAreCappedAndReportProgress(t *testing.T) {
	for _, c := range []struct {
		client, arguments string
		seconds           int
	}{
		{"claude-code", `{}`, 110},
		{"codex-mcp-client", `{"timeout_seconds":600}`, 25},
		{"other", `{"timeout_seconds":1e999}`, 50},
		{"other", `{"timeout_seconds":"12"}`, 12},
		{"other", `{"timeout_seconds":-1}`, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			var reports atomic.Int64
			agent := connect(t, easeltest.Client{Name: c.client, Options: &mcp.ClientOptions{
				ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { reports.Add(1) },
			}})
			start := time.Now()
			text := agent.Call("wait_for_user", c.arguments).Text()
			equal(t, time.Since(start), time.Duration(c.seconds)*time.Second)
			if !strings.HasPrefix(text, fmt.Sprintf("No message came from the user in %d seconds", c.seconds)) || int(reports.Load()) < c.seconds/5 {
				t.Errorf("%v: %q after %d reports of progress", c, text, reports.Load())
			}
		})
	}
}

// BenchmarkRender measures the whole call: the client, the transport, validation and the commit.
func BenchmarkRender(b *testing.B) {
	for _, c := range [][2]string{
		{
			"card50", `{"type":"card","children":[` + strings.Repeat(`{"type":"button","label":"Run","action":"run"},`, 48) + `{"type":"divider"}]}`,
		},
		{
			"table10000", `{"type":"table","rows":[` +
				strings.Repeat(`{"pkg":"internal/ledger","secs":184.2,"ok":true,"owner":"payments"},`, 9999) + `{}]}`,
		},
	} {
		b.Run(c[0], func(b *testing.B) {
			agent := connect(b, easeltest.Client{})
			for b.Loop() {
				agent.Call("render_ui", `{"surface_id":"s","component":`+c[1]+`}`)
			}
		})
	}
}
