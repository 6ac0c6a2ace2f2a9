// Package proc runs a child process together with everything that it spawns.
//
// No process of the tree outlives its root, and none outlives this program, even when this program
// is killed outright. On Linux and Windows that includes descendants that detach themselves,
// unless on Linux they also drop the environment that they inherited. On other systems a descendant
// that starts a process group of its own is out of reach.
package proc

import (
	"errors"
	"os/exec"
	"sync"
	"time"

	"github.com/easel/easel/internal/safe"
)

// drainTime bounds the wait for a dead root's output, whose pipes a descendant may hold open.
const drainTime = 250 * time.Millisecond

// A Process is the root of a running tree.
type Process struct {
	cmd  *exec.Cmd
	tree *tree
	stop sync.Once
	done chan struct{}
	err  error // set before done closes

	mu    sync.Mutex
	ended bool // the tree is released, so its ids may belong to others
}

// Start starts cmd and takes over waiting for it. The caller makes the pipes, with [os.Pipe] if it
// needs the child's last words: those of [exec.Cmd.StdoutPipe] close as soon as the child exits.
func Start(cmd *exec.Cmd) (*Process, error) {
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = drainTime
	}
	t, err := startTree(cmd)
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, tree: t, done: make(chan struct{})}
	safe.Go(p.wait)
	return p, nil
}

func (p *Process) wait() {
	if err := p.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		p.err = err
	}
	p.mu.Lock()
	p.ended = true
	p.mu.Unlock()
	p.tree.end()
	close(p.done)
}

// Pid returns the id of the root process.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Done is closed once the root has exited and the rest of its tree has been killed.
func (p *Process) Done() <-chan struct{} { return p.done }

// Err returns how the root ended, as [exec.Cmd.Wait] does. It is nil until [Process.Done] closes.
func (p *Process) Err() error {
	select {
	case <-p.done:
		return p.err
	default:
		return nil
	}
}

// Stop asks the tree to terminate, kills it once the root has exited or grace has passed, and
// returns when [Process.Done] is closed. It may be called again, and from several goroutines.
func (p *Process) Stop(grace time.Duration) {
	p.stop.Do(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !p.ended {
			p.tree.terminate()
		}
	})
	select {
	case <-p.done:
	case <-time.After(grace):
		_ = p.cmd.Process.Kill() // fails only if the root is gone already; wait ends the rest
		<-p.done
	}
}
