package canvas

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/easel/easel/internal/fault"
)

const owner = "project:boards"

// A world is a registry with one extension. It plays the provider and the observer, and keeps one
// record of both.
type world struct {
	*Registry
	t *testing.T

	mu       sync.Mutex
	record   []string
	handlers map[string]handler
	refusal  error // what Opened returns
}

type handler func(context.Context, Params) (string, error)

func hang(ctx context.Context, _ Params) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func answers(text string) handler {
	return func(context.Context, Params) (string, error) { return text, nil }
}

// simulate runs a test in a bubble, where deadlines pass at once and a leaked goroutine is a failure.
func simulate(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, handlers: map[string]handler{MethodOpen: answers(`{"url":"http://127.0.0.1:1/"}`)}}
		w.Registry = NewRegistry(Config{Observer: w})
		w.declare(owner, board(), Declaration{ID: "notes", DisplayName: "Notes", Description: "Notes."})
		w.expect("catalog")
		test(w)
	})
}

func board() Declaration {
	return Declaration{
		ID: "board", DisplayName: "Board", Description: "Cards.",
		InputSchema: json.RawMessage(`{"properties":{"n":{"type":"integer"}}}`),
		Actions:     []Action{{Name: "get"}, {Name: "move", InputSchema: json.RawMessage(`{"type":"object","required":["to"]}`)}},
	}
}

func (w *world) declare(extensionID string, declarations ...Declaration) {
	set, err := Compile(declarations)
	if err != nil {
		w.t.Fatal(err)
	}
	w.Declare(extensionID, "boards", set, w)
}

func (w *world) on(method string, h handler) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.handlers[method] = h
}

// hold makes the next open wait, and returns the channel that takes its answer.
func (w *world) hold() chan<- string {
	answer := make(chan string)
	w.on(MethodOpen, func(context.Context, Params) (string, error) {
		w.on(MethodOpen, answers(`{"title":"later"}`))
		return <-answer, nil
	})
	return answer
}

func (w *world) note(words ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.record = append(w.record, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
}

func flag(set bool, word string) string {
	if set {
		return word
	}
	return ""
}

func (w *world) Call(ctx context.Context, method string, p Params) (json.RawMessage, error) {
	w.note(method, p.InstanceID, p.ActionName, string(p.Input))
	w.mu.Lock()
	h := w.handlers[method]
	w.mu.Unlock()
	if h == nil {
		return nil, nil
	}
	answer, err := h(ctx, p)
	return json.RawMessage(answer), err
}

func (w *world) Opened(o Opening) error {
	w.note("opened", o.InstanceID, flag(o.Reopen, "reopen"), flag(o.Revived, "revived"))
	return w.refusal
}

func (w *world) Stale(i Instance) {
	w.note("stale", i.InstanceID, i.URL, flag(i.Dormant, "dormant"), flag(i.Problem != "", "problem"))
}
func (w *world) Closing(i Instance) { w.note("closing", i.InstanceID) }
func (w *world) Closed(i Instance)  { w.note("closed", i.InstanceID) }
func (w *world) CatalogChanged()    { w.note("catalog") }

// expect checks what has happened since it was last called, once nothing more can.
func (w *world) expect(want ...string) {
	w.t.Helper()
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got, want := strings.Join(w.record, "\n"), strings.Join(want, "\n"); got != want {
		w.t.Errorf("happened:\n%s\nwant:\n%s", got, want)
	}
	w.record = nil
}

func (w *world) openBoard(instanceID, input string) (Opening, error) {
	return w.Open(w.t.Context(), OpenRequest{CanvasID: "board", InstanceID: instanceID, Input: json.RawMessage(input)})
}

func (w *world) mustOpen(instanceID, input string) Opening {
	w.t.Helper()
	opening, err := w.openBoard(instanceID, input)
	w.succeeds(err)
	return opening
}

// given opens the board "a" with {"n":1}, off the record.
func (w *world) given() {
	w.mustOpen("a", `{"n":1}`)
	w.expect(`canvas.open a {"n":1}`, "opened a")
}

func (w *world) invoke(instanceID, action, input string) (json.RawMessage, error) {
	return w.Invoke(w.t.Context(), InvokeRequest{InstanceID: instanceID, ActionName: action, Input: json.RawMessage(input)})
}

func (w *world) succeeds(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Error(err)
	}
}

func (w *world) fails(err error, code, mention string) {
	w.t.Helper()
	if err == nil || fault.From(err).Code != code || !strings.Contains(err.Error(), mention) {
		w.t.Errorf("got %#v, want %s with a mention of %s", err, code, mention)
	}
}

func errOf[T any](_ T, err error) error { return err }

func TestClose(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		w.on(MethodClose, func(ctx context.Context, p Params) (string, error) {
			w.succeeds(w.Close(ctx, p.InstanceID))
			return "", fault.New(CodeHandlerError, "no")
		})
		w.succeeds(w.Close(w.t.Context(), "a"))
		w.expect("closing a", "canvas.close a", "closed a")
		w.fails(w.Close(w.t.Context(), "a"), CodeInstanceNotFound, "none")

		w.given()
		w.ProviderDown(owner)
		w.succeeds(w.Close(w.t.Context(), "a"))
		w.expect("stale a", "closing a", "closed a")
	})
}

func TestOpenWaitsForAHungClose(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		w.on(MethodClose, hang)
		start := time.Now()
		go func() { w.succeeds(w.Close(w.t.Context(), "a")) }()
		w.expect("closing a", "canvas.close a")
		w.mustOpen("a", "")
		w.expect("closed a", "canvas.open a {}", "opened a")
		if waited := time.Since(start); waited != 5*time.Second {
			w.t.Errorf("onClose got %s", waited)
		}
	})
}

func TestReload(t *testing.T) {
	simulate(t, func(w *world) {
		w.given()
		w.ProviderDown(owner)
		w.ProviderDown(owner)
		w.expect("stale a")
		w.Revive(w.t.Context(), owner)
		w.Revive(w.t.Context(), owner)
		w.expect(`canvas.open a {"n":1}`, "opened a revived")

		w.Withdraw(owner)
		w.Revive(w.t.Context(), owner)
		w.expect("stale a", "stale a dormant", "catalog")
		w.fails(errOf(w.invoke("a", "get", "")), CodeProviderUnavailable, owner)

		w.declare(owner, board())
		w.declare(owner, board())
		w.succeeds(errOf(w.invoke("a", "get", "")))
		w.expect("stale a", "catalog", `canvas.open a {"n":1}`, "opened a revived", "canvas.action.invoke a get")
	})
}

func TestFailedRevivalIsExplained(t *testing.T) {
	simulate(t, func(w *world) {
		w.Restore([]Instance{{InstanceID: "a", ExtensionID: owner, CanvasID: "board", State: Ready, URL: "http://127.0.0.1:2/"}})
		problem := func(mention string) {
			w.t.Helper()
			w.Revive(w.t.Context(), owner)
			if got := w.Instances()[0]; got.State != Stale || got.URL != "" || !strings.Contains(got.Problem, mention) {
				w.t.Errorf("instance = %+v, want a problem that mentions %s", got, mention)
			}
		}
		w.on(MethodOpen, hang)
		problem("30s")

		strict := board()
		strict.InputSchema = json.RawMessage(`{"type":"object","required":["repo"]}`)
		w.declare(owner, strict)
		problem("repo")

		w.on(MethodOpen, answers(`{}`))
		if got := w.mustOpen("a", `{"repo":1}`); got.State != Ready || got.Problem != "" {
			w.t.Errorf("instance = %+v", got)
		}
	})
}

// However calls interleave, a provider ends up holding nothing for an instance that is gone.
func TestChurn(t *testing.T) {
	simulate(t, func(w *world) {
		w.on(MethodOpen, func(_ context.Context, p Params) (string, error) {
			time.Sleep(time.Duration(len(p.Input)) * time.Millisecond) // in the bubble's time
			return `{}`, nil
		})
		var callers sync.WaitGroup
		for n := range 200 {
			callers.Go(func() {
				time.Sleep(time.Duration(n%37)*4*time.Millisecond + time.Duration(n)) // no two at one instant
				id := fmt.Sprint("i", n%3)
				switch n % 11 {
				case 0, 4, 8:
					_ = w.Close(w.t.Context(), id)
				case 1:
					w.note("down")
					w.ProviderDown(owner)
					w.Revive(w.t.Context(), owner)
				case 2:
					_, _ = w.invoke(id, "get", "")
				default:
					_, _ = w.openBoard(id, fmt.Sprintf(`{"n":%d}`, n*n))
				}
			})
		}
		callers.Wait()
		w.Revive(w.t.Context(), owner)
		for _, inst := range w.Instances() {
			if inst.State != Ready {
				w.t.Errorf("instance = %+v", inst)
			}
			w.succeeds(w.Close(w.t.Context(), inst.InstanceID))
		}
		held := map[string]bool{}
		for _, line := range w.record {
			switch words := strings.Fields(line); words[0] {
			case MethodOpen, MethodClose:
				held[words[1]] = words[0] == MethodOpen
			case "down":
				clear(held)
			}
		}
		if len(w.panels) > 0 || held["i0"] || held["i1"] || held["i2"] {
			w.t.Errorf("%d panels are left, and the provider holds %v", len(w.panels), held)
		}
	})
}
