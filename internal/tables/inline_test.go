package tables_test

import (
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

func TestWindowFollowsInlineRows(t *testing.T) {
	agent := easeltest.Connect(t, easeltest.Start(t, easeltest.Options(t)), easeltest.Client{})
	page := easeltest.Open(t, agent.Draw(`{"surface_id":"s","component":{"type":"table","id":"t","rows":[{"n":10}]}}`))
	for _, step := range []struct{ update, want string }{
		{`"append":[{"n":30}]`, `[["10"],["30"]]`},
		{`"append":[{"n":9}]`, `[["9"],["10"],["30"]]`},
		{`"set":{"title":"Same rows"}`, `[["9"],["10"],["30"]]`},
		{`"set":{"rows":[{"n":2},{"n":1}]}`, `[["1"],["2"]]`},
		{`"set":{"columns":["m","n"]}`, `[["","1"],["","2"]]`},
	} {
		agent.Call("update_ui", `{"surface_id":"s","updates":[{"id":"t",`+step.update+`}]}`)
		page.Send(map[string]any{
			"id": step.update, "type": "rows", "surface": "s", "key": page.Snapshot.Get("surfaces.0.root.key").Str,
			"count": 9, "sort": map[string]any{"key": "n"},
		})
		if reply := page.Await("id", step.update); reply.Get("result.rows").Raw != step.want {
			t.Errorf("after %s: got %s, want %s", step.update, reply, step.want)
		}
	}
}
