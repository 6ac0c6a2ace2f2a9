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

// watchdog leads the tree's process group. It sleeps on a pipe that closes when we end the tree or
// die, and then kills the group, itself included. First it looks in /proc, where there is one, for
// processes that left the group but inherited the tree's mark, $1. It looks again after each kill
// because they may have forked meanwhile.
const watchdog = `trap '' HUP INT QUIT TERM TSTP TTIN TTOU
read -r _
for _ in 1 2 3 4 5 6 7 8; do
	found=$(grep -lsF "$1" /proc/[0-9]*/environ)
	[ -n "$found" ] || break
	for file in $found; do
		pid=${file#/proc/}
		kill -s KILL "${pid%/environ}"
	done
done
kill -s KILL 0`

// sweepTime bounds the watchdog's search, since reading about a process in /proc can block.
const sweepTime = 2 * time.Second

// A tree is a process group. Its id cannot be reused until we have waited for its leader.
type tree struct {
	leader   *exec.Cmd
	lifeline io.Closer
}

// startTree starts the watchdog ahead of cmd, so that cmd never runs unwatched.
func startTree(cmd *exec.Cmd) (*tree, error) {
	// The name is unique, and not just the value, so that a tree inside a tree bears both marks.
	mark := "EASEL_TREE_" + rand.Text() + "=1"
	leader := exec.Command("/bin/sh", "-c", watchdog, "easel-watchdog", mark)
	leader.Dir = "/"
	leader.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err == nil {
		err = leader.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start watchdog: %w", err)
	}
	t := &tree{leader: leader, lifeline: lifeline}

	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, leader.Process.Pid
	cmd.Env = append(cmd.Environ(), mark)
	if err := cmd.Start(); err != nil {
		t.end()
		return nil, err
	}
	return t, nil
}

func (t *tree) terminate() { t.signal(syscall.SIGTERM) }

// signal ignores failure, which means that the group is empty.
func (t *tree) signal(sig syscall.Signal) { _ = syscall.Kill(-t.leader.Process.Pid, sig) }

// end kills what is left of the tree and releases it.
func (t *tree) end() {
	t.lifeline.Close()
	overdue := safe.AfterFunc(sweepTime, func() { t.signal(syscall.SIGKILL) })
	_ = t.leader.Wait() // it ends by its own SIGKILL
	overdue.Stop()
	// Someone may have killed the watchdog early. Survivors keep the group's id reserved.
	t.signal(syscall.SIGKILL)
}
