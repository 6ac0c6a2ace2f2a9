package faults

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

// A ledger is what Easel has acknowledged, over all of its lives. Each count belongs to one goroutine at a time.
type ledger struct {
	t                    *testing.T
	renders, rows, sends int
	deliveries           map[int]int
	repeats              int
}

// TestKills kills Easel while it renders, appends, takes clicks and delivers them, all at once.
func TestKills(t *testing.T) {
	t.Parallel()
	dir, rng, kills := t.TempDir(), random(0), size(15, 200)
	l := &ledger{t: t, deliveries: map[int]int{}}
	for life := 0; ; life++ {
		p := start(t, dir, "")
		if life == 0 {
			p.Draw(`{"surface_id":"log","component":{"type":"table","id":"t","rows":[{"n":0}]}}`)
			p.Draw(counter(0))
		}
		page := tab{Page: easeltest.Open(t, p.Draw(numberForm)), paints: true}
		l.audit(page.Snapshot)
		for _, seq := range page.Snapshot.Get(`entries.#(state=="held")#.seq`).Array() {
			if code := page.Request(map[string]any{"type": "release", "seq": seq.Int()}); code != "" {
				t.Fatalf("release message %s: %s", seq, code)
			}
		}
		if life == kills {
			for l.read(p.Call("wait_for_user", `{"timeout_seconds":0}`).Text()) > 0 {
				continue
			}
			break
		}
		l.workUntilKilled(p, page, 1+rng.Int64N(120))
	}
	for n := 1; n <= l.sends; n++ {
		if l.deliveries[n] == 0 {
			t.Errorf("submission %d was acknowledged and never delivered", n)
		}
	}
	if min(l.renders, l.rows, l.sends) <= 2*kills {
		t.Error("one kind of work hardly ran, so the kills did not test it")
	}
	t.Logf("%d kills; acknowledged: %d renders, %d rows, %d clicks; %d repeats, all marked", kills, l.renders, l.rows, l.sends, l.repeats)
}

func counter(n int) string {
	return fmt.Sprintf(`{"surface_id":"counter","component":{"type":"text","id":"n","content":"%d"}}`, n)
}

// workUntilKilled has whichever worker gets the last of so many answers kill Easel under the others.
func (l *ledger) workUntilKilled(p easeltest.Process, page tab, answers int64) {
	ctx := l.t.Context()
	var answered atomic.Int64
	var workers sync.WaitGroup
	repeat := func(step func() error) {
		workers.Go(func() {
			for step() == nil {
				if answered.Add(1) == answers {
					_ = p.Cmd.Process.Kill() // it fails only if Easel has died, which the audit finds out
				}
			}
		})
	}
	call := func(count *int, tool, arguments string) error {
		r, err := p.Try(ctx, tool, arguments)
		if r.IsError {
			l.t.Errorf("%s: %s", tool, r.Text())
		} else if err == nil {
			*count++
		}
		return err
	}
	repeat(func() error { return call(&l.renders, "render_ui", counter(l.renders+1)) })
	repeat(func() error {
		return call(&l.rows, "update_ui", fmt.Sprintf(`{"surface_id":"log","updates":[{"id":"t","append":[{"n":%d}]}]}`, l.rows+1))
	})
	repeat(func() error {
		refusal, err := page.submit(ctx, l.sends+1)
		if refusal.Exists() {
			l.t.Errorf("submission %d: %s", l.sends+1, refusal)
		} else if err == nil {
			l.sends++
		}
		return err
	})
	repeat(func() error {
		r, err := p.Try(ctx, "wait_for_user", `{}`)
		if err == nil {
			l.read(r.Text())
		}
		return err
	})
	workers.Wait()
	_ = p.Cmd.Wait() // it was killed
	if answered.Load() < answers {
		l.t.Fatalf("Easel ended by itself: %s", p.Cmd.ProcessState)
	}
}

// read books what a wait returned, and says how many messages that was.
func (l *ledger) read(text string) int {
	all := submissions(text)
	for _, s := range all {
		if l.deliveries[s.n]++; l.deliveries[s.n] > 1 {
			l.repeats++
			if !s.redelivered {
				l.t.Errorf("submission %d came again, unmarked", s.n)
			}
		}
	}
	return len(all)
}

// audit compares a restarted session with the ledger. What was in flight at the kill may be there or not.
func (l *ledger) audit(snapshot gjson.Result) {
	rows := snapshot.Get(`surfaces.#(id=="log").root.rows.#.0`).Array()
	for i, n := range rows {
		if n.Int() != int64(i) {
			l.t.Fatalf("row %d holds %s", i, n)
		}
	}
	kept := func(what string, acknowledged, stored int) int {
		if stored != acknowledged && stored != acknowledged+1 {
			l.t.Fatalf("%d %s were acknowledged, and %d are stored", acknowledged, what, stored)
		}
		return stored
	}
	l.renders = kept("renders", l.renders, int(snapshot.Get(`surfaces.#(id=="counter").root.content`).Int()))
	l.rows = kept("rows", l.rows, len(rows)-1)
	// The page does not learn this, and sends the one in flight again.
	kept("clicks", l.sends, int(snapshot.Get(`entries.#(kind=="message")#|#`).Int()))
}
