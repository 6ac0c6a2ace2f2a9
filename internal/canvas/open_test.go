package canvas

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/easel/easel/internal/fault"
)

func TestReopen(t *testing.T) {
	simulate(t, func(w *world) {
		w.mustOpen("a", `{"n":1,"id":9007199254740992}`)
		w.mustOpen("a", `{ "id": 9007199254740992, "n": 1 }`)
		w.mustOpen("a", "")
		w.mustOpen("a", `{"n":1,"id":9007199254740993}`)
		w.expect(`canvas.open a {"n":1,"id":9007199254740992}`, "opened a", "opened a reopen", "opened a reopen",
			`canvas.open a {"n":1,"id":9007199254740993}`, "opened a")

		w.mustOpen("", "")
		w.mustOpen("", `{}`)
		w.mustOpen("", `{"n":2}`)
		w.expect("canvas.open board-1 {}", "opened board-1", "opened board-1 reopen", `canvas.open board-2 {"n":2}`, "opened board-2")
	})
}

func TestOpenRefusals(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		open := func(req OpenRequest) error { return errOf(w.Open(w.t.Context(), req)) }
		for _, id := range []string{"-a", "a b", "é", "a\n", strings.Repeat("a", 129)} {
			w.fails(errOf(w.openBoard(id, "")), CodeInstanceIDInvalid, "such as")
		}
		w.fails(errOf(w.openBoard("b", `{"n":"1"}`)), CodeInputInvalid, "/n")
		w.fails(open(OpenRequest{CanvasID: "bord"}), CodeNotFound, `"board", "notes"`)
		w.fails(open(OpenRequest{CanvasID: "board", ExtensionID: "user:x"}), CodeNotFound, owner)
		w.fails(open(OpenRequest{CanvasID: "notes", InstanceID: "a"}), CodeInstanceConflict, `"board"`)
		w.declare("user:x", board())
		w.fails(open(OpenRequest{CanvasID: "board"}), CodeAmbiguous, `"project:boards", "user:x"`)
		w.fails(open(OpenRequest{CanvasID: "board", ExtensionID: "user:x", InstanceID: "a"}), CodeInstanceConflict, owner)
		w.expect("catalog")

		w.mustOpen("a", "") // an open instance settles which extension is meant
		for n := 1; n < maxInstances; n++ {
			w.succeeds(open(OpenRequest{CanvasID: "notes", InstanceID: fmt.Sprintf("%0128d", n)}))
		}
		w.fails(open(OpenRequest{CanvasID: "notes", InstanceID: "extra"}), fault.LimitExceeded, "500")
	})
}

func TestOpenAnswers(t *testing.T) {
	simulate(t, func(w *world) {
		for answer, want := range map[string]string{
			`null`:                            "Board||",
			`{"title":7,"status":{},"url":1}`: "Board||",
			`{"title":"T","status":"S","url":"http://LOCALHOST:1/?t"}`: "T|S|http://LOCALHOST:1/?t",
			`{"url":"http://[::1]:1"}`:                                 "Board||http://[::1]:1",
		} {
			w.on(MethodOpen, answers(answer))
			if got := w.mustOpen("a", ""); got.Title+"|"+got.Status+"|"+got.URL != want {
				w.t.Errorf("%s gave %+v", answer, got)
			}
			w.succeeds(w.Close(w.t.Context(), "a"))
		}
	})
}

func TestRefusedOpeningIsReleased(t *testing.T) {
	simulate(t, func(w *world) {
		for _, url := range []string{"", "https://site.example/", "file:///a", "javascript:1", "http://127.0.0.1@site.example/"} {
			w.on(MethodOpen, answers(fmt.Sprintf(`{"url":%q}`, url)))
			w.fails(errOf(w.openBoard("a", "")), CodeURLNotLoopback, url)
			w.expect("canvas.open a {}", "canvas.close a")
		}
		w.on(MethodOpen, answers(`{}`))
		w.refusal = errors.New("disk full")
		w.fails(errOf(w.openBoard("a", "")), fault.Internal, "disk full")
		w.expect("canvas.open a {}", "opened a", "canvas.close a")
		if len(w.Instances()) > 0 {
			w.t.Errorf("instances = %+v", w.Instances())
		}
	})
}

func TestOpenDeadline(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		w.on(MethodOpen, hang)
		start := time.Now()
		w.fails(errOf(w.openBoard("a", `{"n":2}`)), CodeTimeout, "30s")
		if got := w.Instances()[0]; time.Since(start) != 30*time.Second || got.State != Ready || string(got.Input) != `{"n":1}` {
			w.t.Errorf("after %s the instance is %+v", time.Since(start), got)
		}

		ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
		defer cancel()
		if _, err := w.Open(ctx, OpenRequest{CanvasID: "notes"}); !errors.Is(err, context.DeadlineExceeded) {
			w.t.Errorf("the caller's own deadline gave %v", err)
		}
	})
}

func TestCallsDuringAnOpen(t *testing.T) {
	const opening = `canvas.open a {"n":1}`
	for name, tt := range map[string]struct {
		meanwhile   func(*world)
		code, title string
		want        []string
	}{
		"the same open shares it": {
			meanwhile: func(w *world) { w.mustOpen("a", `{"n":1}`) },
			title:     "first", want: []string{"opened a", "opened a reopen"},
		},
		"an action waits for it": {
			meanwhile: func(w *world) { w.succeeds(errOf(w.invoke("a", "get", ""))) },
			title:     "first", want: []string{"opened a", "canvas.action.invoke a get"},
		},
		"later input wins": {
			meanwhile: func(w *world) { w.mustOpen("a", `{"n":2}`) },
			title:     "later", want: []string{`canvas.open a {"n":2}`, "opened a"},
		},
		"a lost provider is asked again": {
			meanwhile: func(w *world) { w.ProviderDown(owner) },
			title:     "later", want: []string{opening, "opened a"},
		},
		"a close wins": {
			meanwhile: func(w *world) { w.succeeds(w.Close(w.t.Context(), "a")) },
			code:      CodeInstanceNotFound, want: []string{"canvas.close a"},
		},
		"a withdrawal wins": {
			meanwhile: func(w *world) { w.Withdraw(owner) },
			code:      CodeProviderUnavailable, want: []string{"catalog"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				answer := w.hold()
				go func() {
					got, err := w.openBoard("a", `{"n":1}`)
					if tt.code != "" {
						w.fails(err, tt.code, `"a"`)
					} else if err != nil || got.Title != tt.title {
						w.t.Errorf("Open = %+v, %v", got, err)
					}
				}()
				w.expect(opening)
				go tt.meanwhile(w)
				synctest.Wait()
				answer <- `{"title":"first"}`
				w.expect(tt.want...)
			})
		})
	}
}

func TestOpenHandlerMayCallBack(t *testing.T) {
	simulate(t, func(w *world) {
		w.on(MethodOpen, func(ctx context.Context, p Params) (string, error) {
			w.succeeds(errOf(w.Open(ctx, OpenRequest{CanvasID: p.CanvasID, InstanceID: p.InstanceID, From: owner})))
			w.succeeds(errOf(w.Invoke(ctx, InvokeRequest{InstanceID: p.InstanceID, ActionName: "get", From: owner})))
			w.Revive(ctx, owner)
			return `{}`, nil
		})
		w.mustOpen("a", "")
		w.expect("canvas.open a {}", "canvas.action.invoke a get", "opened a")
	})
}
