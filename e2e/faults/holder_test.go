package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/shirou/gopsutil/v4/net"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/gateway"
)

// A clicker is a session, its tab and its agent. It outlives its process.
type clicker struct {
	easeltest.Process
	name, link string
	sent       atomic.Int64
	// read counts the deliveries of each click, and unmarked those that did not say that they were repeats.
	read, unmarked map[int]int
}

// TestKillsOfTheHolder kills whichever Easel holds the shared port, while three sessions take clicks through it.
func TestKillsOfTheHolder(t *testing.T) {
	t.Parallel()
	dir, rng, kills := t.TempDir(), random(1), size(8, 200)
	launch := func(c *clicker) {
		cmd := command(dir, "")
		cmd.Args = append(cmd.Args, "--session", c.name)
		c.Process = easeltest.Spawn(t, cmd)
	}
	ctx, stop := context.WithCancel(t.Context())
	var tabs sync.WaitGroup
	defer tabs.Wait()
	defer stop()
	var clickers []*clicker
	for i := range 3 {
		c := &clicker{name: fmt.Sprint("s", i), read: map[int]int{}, unmarked: map[int]int{}}
		launch(c)
		c.link, clickers = c.Draw(numberForm), append(clickers, c)
		tabs.Go(func() { c.click(ctx, t) })
	}

	var slowest time.Duration
	for range kills {
		for _, c := range clickers {
			target := c.sent.Load() + 1 + rng.Int64N(5)
			if !eventually(func() bool { return c.sent.Load() >= target }) {
				t.Fatalf("%s takes no more clicks", c.name)
			}
			c.collect(t)
		}
		holder := holderOf(t, dir, clickers)
		killed := time.Now()
		_, _ = holder.Cmd.Process.Kill(), holder.Cmd.Wait() // it is killed
		holderOf(t, dir, clickers)
		slowest = max(slowest, time.Since(killed))
		launch(holder)
	}

	stop()
	tabs.Wait()
	var clicks int64
	for _, c := range clickers {
		page := easeltest.Open(t, c.link)
		(&rig{T: t}).release(page)
		for c.collect(t) {
		}
		clicks += c.sent.Load()
		for n := 1; n <= int(c.sent.Load()); n++ {
			if c.read[n] == 0 || c.unmarked[n] > 1 {
				t.Errorf("%s's click %d came %d times, %d of them unmarked", c.name, n, c.read[n], c.unmarked[n])
			}
		}
	}
	t.Logf("%d kills; %d clicks acknowledged; the slowest hand-over took %v", kills, clicks, slowest)
}

// click submits one number after another, as a tab would: it connects again, and repeats the one that had no reply.
func (c *clicker) click(ctx context.Context, t *testing.T) {
	base, token := easeltest.SplitLink(c.link)
	for tick := time.Tick(5 * time.Millisecond); ctx.Err() == nil; <-tick {
		conn, _, err := websocket.Dial(ctx, base+"ws", nil)
		if err != nil {
			continue
		}
		conn.SetReadLimit(-1)
		var snapshot json.RawMessage
		if wsjson.Write(ctx, conn, map[string]string{"token": token}) == nil {
			err = wsjson.Read(ctx, conn, &snapshot)
		}
		page := tab{Page: &easeltest.Page{Conn: conn, Snapshot: gjson.ParseBytes(snapshot)}}
		for ; err == nil && snapshot != nil && !page.Snapshot.Get("ended").Bool(); <-tick {
			err = c.submit(ctx, t, page)
		}
		_ = conn.CloseNow()
	}
}

func (c *clicker) submit(ctx context.Context, t *testing.T, page tab) error {
	// What a restart has held would fill the inbox. A user would send it.
	for _, held := range page.Snapshot.Get(`entries.#(state=="held")#.seq`).Array() {
		_ = wsjson.Write(ctx, page.Conn, map[string]any{"type": "release", "seq": held.Int()}) // or the next connection does
	}
	page.Snapshot = gjson.Parse(`{"surfaces":` + page.Snapshot.Get("surfaces").Raw + `}`)
	refusal, err := page.submit(ctx, int(c.sent.Load())+1)
	if err == nil && !refusal.Exists() {
		c.sent.Add(1)
	} else if err == nil && refusal.Get("code").Str != "limit_exceeded" { // which a slow agent may cause
		t.Errorf("%s: %s", c.name, refusal)
	}
	return err
}

// collect reads the messages that wait, and reports whether there were any.
func (c *clicker) collect(t *testing.T) bool {
	r, err := c.Try(t.Context(), "wait_for_user", `{"timeout_seconds":0}`)
	easeltest.Check(t, err)
	all := submissions(r.Blocks[0])
	for _, s := range all {
		if c.read[s.n]++; !s.redelivered {
			c.unmarked[s.n]++
		}
	}
	return len(all) > 0
}

// holderOf waits for the shared port to be held, and returns the session whose process has it.
func holderOf(t *testing.T, dir string, clickers []*clicker) (holder *clicker) {
	home := filepath.Join(dir, "state")
	if !eventually(func() bool {
		status, err := gateway.Inspect(t.Context(), home)
		i := slices.IndexFunc(clickers, func(c *clicker) bool { return err == nil && status.Held && listensOn(c.Cmd.Process, status.Port) })
		if i >= 0 {
			holder = clickers[i]
		}
		return i >= 0
	}) {
		t.Fatal("nobody has taken the port")
	}
	return holder
}

func listensOn(p *os.Process, port int) bool {
	sockets, _ := net.ConnectionsPid("tcp4", int32(p.Pid))
	return slices.ContainsFunc(sockets, func(s net.ConnectionStat) bool { return s.Status == "LISTEN" && int(s.Laddr.Port) == port })
}
