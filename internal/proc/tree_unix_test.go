//go:build unix

package proc

import (
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// detach does what Node's spawn does for {detached: true}.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// A process that has left our session cannot reach our terminal, and so cannot be stopped for reading it.
func TestATreeHasASessionOfItsOwn(t *testing.T) {
	p, _ := stageTree(t, "root", nil)
	if session, err := unix.Getsid(p.Pid()); err != nil || session != p.Pid() {
		t.Errorf("process %d is in session %d, %v", p.Pid(), session, err)
	}
}
