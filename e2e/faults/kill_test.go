package faults

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

// A ledger is what Easel has acknowledged, over all of its lives. Each count belongs to one goroutine at a time.
type ledger struct {
	t                    *testing.T
	renders, rows, sends int
	deliveries           map[int]int
	unmarked             map[int]bool
	repeats, duringWork  int
}

// TestKills kills Easel while it renders, appends, takes clicks and delivers them, all at once, on every route.
func TestKills(t *testing.T) {
	t.Parallel()
	for name, route := range routes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			killRepeatedly(newRig(t, route), size(8, 200))
		})
	}
}

func killRepeatedly(r *rig, kills int) {
	l, rng := &ledger{t: r.T, deliveries: map[int]int{}, unmarked: map[int]bool{}}, random(0)
	for life := 0; life <= kills; life++ {
		r.start()
		if life == 0 {
			r.Draw(`{"surface_id":"log","component":{"type":"table","id":"t","rows":[{"n":0}]}}`)
			r.Draw(counter(0))
		}
		r.Draw(numberForm)
		page := tab{Page: r.open(), paints: true}
		l.audit(page.Page)
		r.release(page.Page)
		if life < kills {
			l.workUntilKilled(r, page, 1+rng.Int64N(120))
		}
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	for n := 1; n <= l.sends; n++ {
		for l.deliveries[n] == 0 {
			text, err := r.receive(ctx)
			if l.read(text); err != nil {
				r.Fatalf("submission %d was acknowledged and never delivered: %v", n, err)
			}
		}
	}
	if min(l.renders, l.rows, l.sends, l.duringWork) < kills {
		r.Errorf("one kind of work hardly ran, so the kills did not test it: %d renders, %d rows, %d clicks, %d deliveries",
			l.renders, l.rows, l.sends, l.duringWork)
	}
	r.Logf("%d kills; acknowledged: %d renders, %d rows, %d clicks; %d repeats, all marked", kills, l.renders, l.rows, l.sends, l.repeats)
}

func counter(n int) string {
	return fmt.Sprintf(`{"surface_id":"counter","component":{"type":"text","id":"n","content":"%d"}}`, n)
}

// workUntilKilled has whichever worker gets the last of so many answers kill Easel under the others. They
// count from the first render and delivery, since some routes take a while to start.
func (l *ledger) workUntilKilled(p *rig, page tab, answers int64) {
	ctx := l.t.Context()
	alive, killed := context.WithCancel(ctx)
	defer killed()
	var answered atomic.Int64
	var delivering, rendering atomic.Bool
	var workers sync.WaitGroup
	repeat := func(step func() error) {
		workers.Go(func() {
			for step() == nil {
				if delivering.Load() && rendering.Load() && answered.Add(1) == answers {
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
	repeat(func() error {
		defer rendering.Store(true)
		return call(&l.renders, "render_ui", counter(l.renders+1))
	})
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
		text, err := p.receive(alive)
		l.duringWork += l.read(text)
		delivering.Store(true)
		return err
	})
	_ = p.Cmd.Wait() // it is killed
	killed()
	workers.Wait()
	if answered.Load() < answers {
		l.t.Fatalf("Easel ended by itself: %s", p.Cmd.ProcessState)
	}
}

// read books what the agent received, and says how many messages that was.
func (l *ledger) read(text string) int {
	all := submissions(text)
	for _, s := range all {
		if l.deliveries[s.n]++; l.deliveries[s.n] > 1 {
			l.repeats++
		}
		// The first copy may come second, from a `codex queue` that outlived its Easel.
		if !s.redelivered && l.unmarked[s.n] {
			l.t.Errorf("submission %d came again, unmarked", s.n)
		}
		l.unmarked[s.n] = l.unmarked[s.n] || !s.redelivered
	}
	return len(all)
}

// audit compares a restarted session with the ledger. What was in flight at the kill may be there or not.
func (l *ledger) audit(page *easeltest.Page) {
	snapshot := page.Snapshot
	var rows []gjson.Result
	for more := true; more; {
		run := page.AskRoot("rows", map[string]any{"start": len(rows), "count": 500}).Get("result.rows.#.0").Array()
		rows, more = append(rows, run...), len(run) > 0
	}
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
