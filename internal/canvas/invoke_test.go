package canvas

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/easel/easel/internal/fault"
)

func TestInvoke(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		for answer, want := range map[string]string{``: `null`, `{"id":9007199254740993}`: `{"id":9007199254740993}`} {
			w.on(MethodInvoke, answers(answer))
			if got, err := w.invoke("a", "move", `{"to":1}`); err != nil || string(got) != want {
				w.t.Errorf("Invoke = %s, %v; want %s", got, err, want)
			}
			w.expect(`canvas.action.invoke a move {"to":1}`)
		}
		w.on(MethodInvoke, func(context.Context, Params) (string, error) { return "", fault.New("own_code", "locked") })
		w.fails(errOf(w.invoke("a", "get", "")), "own_code", "locked")
	})
}

func TestInvokeRefusals(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		w.fails(errOf(w.invoke("unknown", "canvas.open", "")), CodeReservedActionName, "canvas.open")
		w.fails(errOf(w.invoke("unknown", "get", "")), CodeInstanceNotFound, `"a"`)
		w.fails(errOf(w.invoke("a", "fly", "")), CodeActionNotFound, `"get", "move"`)
		_, err := w.invoke("a", "move", "")
		w.fails(err, CodeInputInvalid, "(root)")
		if details, _ := json.Marshal(fault.From(err).Details); !strings.HasPrefix(string(details),
			`[{"instancePath":"","keyword":"required","message":"`) {
			w.t.Errorf("details = %s", details)
		}
		w.expect()
	})
}

func TestHungActionBlocksOnlyItself(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		w.on(MethodInvoke, hang)
		start, hung := time.Now(), make(chan error)
		go func() { hung <- errOf(w.invoke("a", "get", "")) }()
		w.expect("canvas.action.invoke a get")

		w.on(MethodInvoke, nil)
		w.succeeds(errOf(w.invoke("a", "get", "")))
		w.mustOpen("b", "")
		others := time.Since(start)
		w.fails(<-hung, CodeTimeout, `"get"`)
		if others != 0 || time.Since(start) != 10*time.Minute {
			w.t.Errorf("other calls took %s, and the hung one %s", others, time.Since(start))
		}
	})
}
