//go:build unix

package proc

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/easel/easel/internal/safe"
)

// watchdog reads the id of the tree's process group from a pipe, and sleeps on that. If the pipe then closes
// without a second line, we have died, and it kills the group. Either way it looks in /proc, where there is one,
// for processes that left the group but inherited the tree's mark, $1. It looks again after each kill because
// they may have forked meanwhile.
const watchdog = `trap '' HUP INT QUIT TERM TSTP TTIN TTOU
read -r group && ! read -r _ && kill -s KILL -- "-$group"
for _ in 1 2 3 4 5 6 7 8; do
	found=$(grep -lsF "$1" /proc/[0-9]*/environ)
	[ -n "$found" ] || break
	for file in $found; do
		pid=${file#/proc/}
		kill -s KILL "${pid%/environ}"
	done
done`

// sweepTime bounds the watchdog's search, since reading about a process in /proc can block.
const sweepTime = 2 * time.Second

// A tree is a session and its first process group. With no controlling terminal, a process that opens /dev/tty
// to ask for a password fails at once. In a background group of our session it would stop the whole group.
type tree struct {
	group    int
	watchdog *exec.Cmd
	lifeline io.WriteCloser
}

// startTree starts the watchdog ahead of cmd, so that it is there by the time cmd runs.
func startTree(cmd *exec.Cmd) (*tree, error) {
	// The name is unique, and not just the value, so that a tree inside a tree bears both marks.
	mark := "EASEL_TREE_" + rand.Text() + "=1"
	watcher := exec.Command("/bin/sh", "-c", watchdog, "easel-watchdog", mark)
	watcher.Dir = "/"
	watcher.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start watchdog: %w", err)
	}
	t := &tree{watchdog: watcher, lifeline: lifeline}

	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Setsid = true
	cmd.Env = append(cmd.Environ(), mark)
	if err := cmd.Start(); err != nil {
		t.release()
		return nil, err
	}
	t.group = cmd.Process.Pid
	_, _ = fmt.Fprintln(lifeline, t.group) // if someone has killed the watchdog, end still kills the group
	return t, nil
}

func (t *tree) terminate() { t.signal(syscall.SIGTERM) }

// signal ignores failure, which means that the group is empty.
func (t *tree) signal(sig syscall.Signal) { _ = syscall.Kill(-t.group, sig) }

// end kills what is left of the tree, just after its root has exited, and releases it.
func (t *tree) end() {
	t.signal(syscall.SIGKILL)
	_, _ = fmt.Fprintln(t.lifeline) // the group's id is free for others now, so the watchdog must not use it
	t.release()
}

func (t *tree) release() {
	t.lifeline.Close()
	overdue := safe.AfterFunc(sweepTime, func() { _ = t.watchdog.Process.Kill() })
	_ = t.watchdog.Wait() // how it ended says nothing about the tree
	overdue.Stop()
}
