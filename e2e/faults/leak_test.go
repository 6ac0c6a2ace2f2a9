package faults

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/easel/easel/internal/easeltest"
)

// A usage is what this process holds.
type usage struct {
	goroutines, descriptors, children, databaseKB, heapKB int
}

func measure(t *testing.T, home string) (u usage) {
	self := process.Process{Pid: int32(os.Getpid())}
	descriptors, err := self.NumFDs()
	easeltest.Check(t, err)
	children, err := self.Children()
	easeltest.Check(t, err)
	easeltest.Check(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "session.db" {
			info, err := os.Stat(path)
			easeltest.Check(t, err)
			u.databaseKB = int(info.Size() >> 10)
		}
		return err
	}))
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	u.goroutines, u.descriptors, u.children, u.heapKB = runtime.NumGoroutine(), int(descriptors), len(children), int(memory.HeapAlloc>>10)
	return u
}

// within allows for the slack of a heap, and of SQLite's first checkpoint.
func (u usage) within(base usage) bool {
	return u.goroutines <= base.goroutines && u.descriptors <= base.descriptors && u.children <= base.children &&
		u.databaseKB <= base.databaseKB+64 && u.heapKB <= base.heapKB+1024
}

// TestNothingLeaks runs Easel in this process, to count its goroutines, and so runs alone.
func TestNothingLeaks(t *testing.T) {
	opts := easeltest.Options(t)
	easeltest.Check(t, os.CopyFS(filepath.Join(opts.Extensions.CopilotHome, "extensions", "parent"), os.DirFS("testdata/parent")))
	agent := easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{})
	link := agent.Draw(easeltest.Button)
	agent.Call("open_canvas", `{"canvasId":"parent","instanceId":"p"}`)

	var helpers []int32
	work := func(reloads, upserts int) {
		for range reloads {
			page := easeltest.Open(t, link)
			agent.Call("extensions_reload", `{}`)
			helpers = append(helpers, int32(agent.Call("invoke_canvas_action", `{"instanceId":"p","actionName":"helper"}`).Get("result").Int()))
			easeltest.Check(t, page.Conn.CloseNow())
		}
		for n := range upserts {
			agent.Draw(counter(n))
			agent.Call("update_ui", fmt.Sprintf(`{"surface_id":"counter","updates":[{"id":"n","set":{"content":"%d"}}]}`, -n))
		}
	}
	work(1, 100)
	before := measure(t, opts.Extensions.Home)
	reloads, upserts := size(5, 100), size(2000, 100_000)
	work(reloads, upserts)

	var after usage
	if !eventually(func() bool { after = measure(t, opts.Extensions.Home); return after.within(before) }) {
		t.Errorf("Easel held %+v, and now holds %+v", before, after)
	}
	for _, pid := range helpers[:len(helpers)-1] {
		if !eventually(func() bool { return !running(pid) }) {
			t.Errorf("process %d outlived the extension that started it", pid)
		}
	}
	t.Logf("%d reloads, %d upserts and as many updates: from %+v to %+v", reloads, upserts, before, after)
}

func running(pid int32) bool {
	status, err := (&process.Process{Pid: pid}).Status()
	return err == nil && status[0] != process.Zombie
}

// eventually waits for what gives no sign when it happens, such as the end of a goroutine.
func eventually(holds func() bool) bool {
	for poll, giveUp := time.Tick(20*time.Millisecond), time.After(30*time.Second); !holds(); {
		select {
		case <-poll:
		case <-giveUp:
			return false
		}
	}
	return true
}
