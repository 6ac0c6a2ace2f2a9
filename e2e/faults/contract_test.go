package faults

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/easel/easel/internal/easeltest"
)

// TestContract holds every route to the same promises.
func TestContract(t *testing.T) {
	t.Parallel()
	for name, route := range routes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, route)
			easeltest.Check(t, os.CopyFS(filepath.Join(r.dir, "copilot", "extensions", "witness"), os.DirFS("testdata/witness")))
			r.start()
			r.until("the extension's start", func() bool { return r.witnessed("ready") > 0 })
			for _, promise := range []func(*rig){
				aClickArrivesOnce, whatWasNotSentGoesLaterWithItsContext, anAnswerStaysWithItsQuestion, aBatchIsBounded,
				whatMayHaveArrivedIsMarked,
			} {
				promise(r)
			}
		})
	}
}

func aClickArrivesOnce(r *rig) {
	r.Draw(easeltest.Button)
	page := r.open()
	page.Click(page.Snapshot.Get("surfaces.0"))
	r.expect(easeltest.Clicked)
	r.until("user.message", func() bool { return r.witnessed(`message [canvas: go] "Go"`) == 1 })
}

func whatWasNotSentGoesLaterWithItsContext(r *rig) {
	context := r.refuse(func() { r.say("Refused") })
	if context += r.expect("Refused"); strings.Count(context, "ATTACHED") != 1 {
		r.Errorf("the extension's attachment did not come once: %q", context)
	}
	r.say("Next")
	r.expect("Next")
	r.until("user.message", func() bool { return r.witnessed("message Next") == 1 })
	if n := r.witnessed("message Refused"); n != 1 {
		r.Errorf("the extension heard of the message %d times", n)
	}
}

func anAnswerStaysWithItsQuestion(r *rig) {
	const question = `{"surface_id":"q","target":"inline","title":"Delete %s?","component":{"type":"button","label":"Yes","action":"yes"}}`
	r.Draw(fmt.Sprintf(question, "staging"))
	page := r.open()
	page.Click(page.Snapshot.Get(`surfaces.#(id=="q")`))
	r.Draw(fmt.Sprintf(question, "production"))
	r.say("Wait")
	r.expect("Wait")
	r.release(r.open())
	r.expect(`[canvas: yes] "Yes"` + "\n" + `{"surface_id":"q","button_label":"Yes","revision":1}`)
}

func aBatchIsBounded(r *rig) {
	long := strings.Repeat("x", 9000)
	r.say("1" + long)
	r.say("2" + long)
	r.expect("1" + long)
	r.expect("2" + long)
}

func whatMayHaveArrivedIsMarked(r *rig) {
	r.vanish(func() { r.say("Unsure") })
	r.release(r.open())
	r.expect("Unsure\n" + `{"redelivered":true}`)
	r.say("Last")
	r.expect("Last")
}

func (r *rig) say(text string) { r.ask(r.open(), map[string]any{"type": "say", "text": text}) }

// expect receives exactly these messages, and returns the context that came with them.
func (r *rig) expect(want string) string {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	got, err := r.receive(ctx)
	rest, ok := strings.CutPrefix(got, want)
	if rest = strings.TrimSpace(rest); err != nil || !ok || rest != "" && !strings.ContainsAny(rest[:1], "<{") {
		r.Fatalf("got %.300q, %v; want %.300q", got, err, want)
	}
	return rest
}

// witnessed counts a line in the extension's log.
func (r *rig) witnessed(line string) int {
	log, _ := os.ReadFile(filepath.Join(r.dir, "witness.log")) // it has yet to start
	return strings.Count("\n"+string(log), "\n"+line)
}

// duringHook calls interrupt while the extension's hook holds up the message that send makes.
func (r *rig) duringHook(send, interrupt func()) {
	gate, before := filepath.Join(r.dir, "gate"), r.witnessed("hook")
	easeltest.Check(r, os.WriteFile(gate, nil, 0o600))
	send()
	r.until("the hook", func() bool { return r.witnessed("hook") > before })
	interrupt()
	easeltest.Check(r, os.Remove(gate))
}
