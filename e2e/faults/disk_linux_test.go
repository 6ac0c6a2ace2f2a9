package faults

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

// TestFullDisk gives Easel a small disk that no other process has mounted, fills it, and empties it again.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := command(dir, `mkdir "$EASEL_HOME" && mount -t tmpfs -o size=4m tmpfs "$EASEL_HOME"`)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	probe := command(dir, "mount -t tmpfs tmpfs . && exit")
	probe.SysProcAttr = cmd.SysProcAttr
	if out, err := probe.CombinedOutput(); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("mount a disk in a user namespace: %v %s", err, out)
		}
		t.Skipf("this needs user namespaces: %v %s", err, out)
	}
	p := easeltest.Spawn(t, cmd)
	home := filepath.Join("/proc", fmt.Sprint(cmd.Process.Pid), "root", dir, "state")
	p.Draw(counter(1))
	page := tab{Page: easeltest.Open(t, p.Draw(numberForm))}
	submit := func(n int) string {
		refusal, err := page.submit(t.Context(), n)
		easeltest.Check(t, err)
		return refusal.Get("message").Str
	}
	submit(1)

	ballast := filepath.Join(home, "ballast")
	if err := os.WriteFile(ballast, make([]byte, 4<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("fill the disk: %v", err)
	}
	if refusal := submit(2); !strings.Contains(refusal, "disk is full") {
		t.Errorf("a click got %q", refusal)
	}
	for tool, arguments := range map[string]string{"render_ui": counter(2), "wait_for_user": `{}`} {
		if r, err := p.Try(t.Context(), tool, arguments); err != nil || !r.IsError || !strings.Contains(r.Text(), "disk is full") {
			t.Errorf("%s got %v, %v", tool, r, err)
		}
	}
	if got := p.Call("read_ui", `{"surface_id":"counter"}`).Get("revision").Int(); got != 1 {
		t.Errorf("the refused render made revision %d", got)
	}

	easeltest.Check(t, os.Remove(ballast))
	submit(2)
	p.Draw(counter(2))
	if got := submissions(p.Call("wait_for_user", `{}`).Text()); !slices.Equal(got, []submission{{n: 1}, {n: 2}}) {
		t.Errorf("with room again, the agent got %v", got)
	}

	// What is on the disk now is what a crash would leave.
	elsewhere := filepath.Join(dir, "elsewhere")
	easeltest.Check(t, os.CopyFS(filepath.Join(elsewhere, "projects"), os.DirFS(filepath.Join(home, "projects"))))
	easeltest.Check(t, p.Close())
	again := start(t, dir, `EASEL_HOME=`+elsewhere)
	if got := again.Call("read_ui", `{"surface_id":"counter"}`).Get("revision").Int(); got != 2 {
		t.Errorf("revision %d is stored", got)
	}
}
