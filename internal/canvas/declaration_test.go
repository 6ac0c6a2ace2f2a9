package canvas

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCompileNamesTheFault(t *testing.T) {
	for mention, spoil := range map[string]func(*Declaration){
		"canvases[1] needs an id":    func(d *Declaration) { d.ID = " " },
		"declared twice":             func(d *Declaration) { d.ID = "board" },
		"displayName":                func(d *Declaration) { d.DisplayName = "" },
		"description":                func(d *Declaration) { d.Description = "" },
		`"other": inputSchema`:       func(d *Declaration) { d.InputSchema = json.RawMessage(`{"type":1}`) },
		"actions[1] needs a name":    func(d *Declaration) { d.Actions[1].Name = "" },
		`"canvas.close" is reserved`: func(d *Declaration) { d.Actions[0].Name = "canvas.close" },
		`"get": inputSchema`:         func(d *Declaration) { d.Actions[0].InputSchema = json.RawMessage(`1`) },
	} {
		other := board()
		other.ID = "other"
		spoil(&other)
		if _, err := Compile([]Declaration{board(), other}); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("Compile = %v, want a mention of %s", err, mention)
		}
	}
}

func TestWhatCopilotAcceptsIsAccepted(t *testing.T) {
	simulate(t, func(w *world) {
		odd := board()
		odd.ID = "é/my board"
		odd.Actions = append(odd.Actions, Action{Name: "move"}, Action{Name: "a b.c"})
		w.declare(owner, odd)
		if got, err := w.Lookup(odd.ID, ""); err != nil || len(got.Actions) != 3 {
			w.t.Errorf("Lookup = %+v, %v", got, err)
		}
		w.succeeds(errOf(w.Open(w.t.Context(), OpenRequest{CanvasID: odd.ID})))
		w.succeeds(errOf(w.invoke("my-board-1", "move", ""))) // by the later of its two schemas
	})
}
