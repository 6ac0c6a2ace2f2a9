package extension

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
)

// No SDK knows pingMethod, and its refusal is the sign of life.
const pingMethod = "easel.ping"

// A Trouble is a crash or a hang of an extension that was running, or the end of a hang.
type Trouble struct {
	ExtensionID   string
	ExtensionName string
	Level         string // as in [LogEntry]
	Message       string // a sentence without its subject, the extension
}

// report keeps a trouble for the next [Manager.publish]. The caller holds m.mu.
func (e *extension) report(level, format string, args ...any) {
	e.troubles = append(e.troubles, Trouble{e.id, e.name, level, fmt.Sprintf(format, args...)})
}

// takeTroubles returns what the host has not been told yet. The caller holds m.mu.
func (m *Manager) takeTroubles() (troubles []Trouble) {
	for _, e := range m.extensions {
		troubles, e.troubles = append(troubles, e.troubles...), nil
	}
	return troubles
}

// ended deals with the end of a run that nobody asked to end. The caller holds m.mu.
func (r *run) ended(cause error) {
	e := r.ext
	if stoppedByGuard(cause) && len(e.crashes) < maxRestarts {
		e.crashes = append(e.crashes, time.Now())
		e.launch(0) // the check before a start finds the change
		return
	}
	wasRunning, wasRestarting := e.status == Running, len(e.crashes) > 0
	e.lost(r, cause)
	switch {
	case e.status == Failed && (wasRunning || wasRestarting):
		e.report("error", "has failed, and stays off until it is restarted. The cause: %s", e.problem)
	case wasRunning:
		e.report("warning", "crashed and is being restarted, so what it had not saved is lost. The cause: %v", cause)
	}
}

// watch asks the process for a sign of life now and then, until the run ends. One that gives none is
// reported and left running, since it may only be waiting for a child process.
func (r *run) watch() {
	for {
		select {
		case <-time.After(r.m.cfg.HangTimeout / 10):
		case <-r.ctx.Done():
			return
		}
		ctx, cancel := context.WithTimeout(r.ctx, r.m.cfg.HangTimeout)
		_, err := r.conn.Call(ctx, pingMethod, object{})
		cancel()
		if r.ctx.Err() != nil || errors.Is(err, rpc.ErrClosed) {
			return
		}
		if hung := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, rpc.ErrBacklog); hung != r.hung.Load() {
			r.update(func() { r.setHung(hung) })
		}
	}
}

// setHung needs m.mu held. A process that has left the session owes no answer.
func (r *run) setHung(hung bool) {
	e := r.ext
	if hung && !r.joined {
		return
	}
	r.hung.Store(hung)
	if !hung {
		e.problem = ""
		e.log.Printf("it is answering again")
		e.report("info", "is answering again.")
		return
	}
	e.problem = fmt.Sprintf("it has not answered for over %s, and may be stuck in a loop", r.m.cfg.HangTimeout)
	e.log.Printf("%s", e.problem)
	e.report("warning", "has not answered for over %s, and may be stuck in a loop. Restart it if it does not come back.",
		r.m.cfg.HangTimeout)
}

// answering goes before a call, which would otherwise wait out its whole deadline behind a hang. If the process
// owes an answer, a hang may have begun that is not known yet, so the call waits for a sign of life first.
func (r *run) answering(ctx context.Context, code string) error {
	r.m.mu.Lock()
	joined := r.joined
	r.m.mu.Unlock()
	var err error
	if joined && !r.hung.Load() && r.conn.Busy() {
		ping, cancel := context.WithCancel(ctx)
		defer cancel()
		safe.Go(func() {
			_ = r.m.await(ping, r.hung.Load)
			cancel()
		})
		_, err = r.conn.Call(ping, pingMethod, object{})
	}
	switch {
	case r.hung.Load():
		return fault.New(code, "The extension %s has stopped answering, so nothing was run. Try again, or restart it.", r.ext.id)
	case errors.Is(err, rpc.ErrClosed), errors.Is(err, rpc.ErrBacklog):
		return r.explain(ctx, code, err)
	}
	return ctx.Err()
}

// missedDeadline reports a handler that never returned, in a process that may be well otherwise.
func (r *run) missedDeadline(what string) {
	r.update(func() {
		r.ext.log.Printf("its %s did not answer in time", what)
		r.ext.report("warning", "did not finish its %s in time. That may still be running.", what)
	})
}
