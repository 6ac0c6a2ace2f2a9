package extension

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/easel/easel/internal/extension/node"
	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
)

// loadGrace is how long calls wait for the code after joinSession, which may never finish.
const loadGrace = time.Second

// Processes that all start at once starve each other, miss [loadGrace], and so are never idle. They take
// turns instead, and one that hangs loses its turn after a while.
const (
	maxStarting = 8
	longestTurn = 2 * time.Second
)

// A run is one process of an extension.
type run struct {
	m       *Manager
	ext     *extension
	found   finding
	ctx     context.Context // its cause says why the run ended
	cancel  context.CancelCauseFunc
	done    chan struct{}   // closed once the process tree is gone
	revoked <-chan struct{} // closed if the user stops the extension
	conn    *rpc.Conn       // set before the first request is handled

	listening atomic.Bool            // it wants events
	behind    atomic.Bool            // it has missed the latest event
	hung      atomic.Bool            // it gives no sign of life
	version   atomic.Pointer[string] // of Node

	// These belong to the goroutine that reads the connection.
	threw       string // what the process is dying of
	asked       bool   // it has tried to join
	logs, sends *rate.Limiter
	muted       bool
	refused     map[string]bool // the refusals that are in the log
	slots       chan struct{}   // one for each request in progress

	pid     int
	held    *heldJoin // a join that waits for the user
	joined  bool
	loaded  bool // the entry file has run to its end, or is waiting for a canvas
	ready   bool // it is running, and its instances have been brought back
	used    bool // a call has been routed to it
	active  bool // it listened or acted before that, so it may not be idle
	pending map[string]chan json.RawMessage
	overdue map[string]bool // hooks that still owe an answer after their deadline
}

func newRun(e *extension) *run {
	r := &run{
		m: e.m, ext: e, found: e.found, done: make(chan struct{}), revoked: e.revoked,
		logs: rate.NewLimiter(logRate, logBurst), sends: rate.NewLimiter(sendRate, sendBurst),
		slots:   make(chan struct{}, maxRequests),
		pending: map[string]chan json.RawMessage{}, overdue: map[string]bool{}, refused: map[string]bool{},
	}
	r.ctx, r.cancel = context.WithCancelCause(e.m.ctx)
	return r
}

// update is [Manager.update] for a change that is void once the run has been replaced.
func (r *run) update(change func()) {
	r.m.update(func() {
		if r.ext.run == r {
			change()
		}
	})
}

// supervise is the whole life of a run. It begins once the previous process has given up its ports and files.
func (r *run) supervise(previous <-chan struct{}, delay time.Duration) {
	defer close(r.done)
	defer r.ext.log.Close()
	if previous != nil {
		<-previous
	}
	select {
	case <-time.After(delay):
	case <-r.ctx.Done():
		return
	}

	select {
	case r.m.turns <- struct{}{}:
	case <-r.ctx.Done():
		return
	}
	endTurn := sync.OnceFunc(func() { <-r.m.turns })
	defer safe.AfterFunc(longestTurn, endTurn).Stop()

	var serving safe.Group
	defer serving.Wait()
	process, err := r.spawn()
	if err == nil {
		stopped := make(chan struct{})
		defer close(stopped)
		defer process.Stop(r.m.cfg.StopGrace)
		serving.Go(func() { r.stopIfRevoked(process, stopped) })
		r.conn = process.Conn
		serving.Go(func() {
			err := process.Serve(r.handle)
			if r.threw != "" {
				err = errors.New(r.hinted(r.threw + r.thrownAt()))
			} else if !r.asked {
				err = fmt.Errorf("%w before it had joined the session", err)
			}
			r.cancel(err)
		})
		r.update(func() { r.pid = process.Pid() })
		err = r.start()
	}
	endTurn()
	if err != nil {
		r.cancel(err)
	} else {
		r.watch()
	}
	<-r.ctx.Done()
	r.update(func() { r.ended(context.Cause(r.ctx)) })
}

func (r *run) spawn() (*node.Process, error) {
	if err := r.checkConsent(); err != nil {
		return nil, err
	}
	cfg := r.m.cfg
	visible, _ := r.m.environment()
	r.ext.log.Printf("starting %s", filepath.Base(r.found.Entry))
	return node.Start(node.Spec{
		Node: cfg.Node, Modules: filepath.Join(cfg.Home, "extensions", "sdk"), SDK: cfg.SDKPath,
		Entry: r.found.Entry, Dir: cfg.Dir, Log: r.ext.log, Preload: cfg.Preload, Stray: cfg.Stray,
		Env: slices.Concat(visible, []string{"SESSION_ID=" + cfg.SessionID, "COPILOT_HOME=" + cfg.CopilotHome, r.guard()}),
	})
}

// thrownAt returns " (FILE:LINE)" if the process died at a line of the extension's own. A syntax error
// does not carry its place, so this reads the excerpt that Node prints on its way out.
func (r *run) thrownAt() string {
	tail := r.ext.log.Tail()
	tail = tail[max(0, strings.LastIndex(tail, "] starting ")):]
	excerpt := regexp.MustCompile(`.*[/\\]` + regexp.QuoteMeta(r.found.Name) + `[/\\](.+:\d+)\r?\n.*\n\s*\^`)
	if match := excerpt.FindStringSubmatch(tail); match != nil {
		return " (" + match[1] + ")"
	}
	return ""
}

// hinted returns what the process has thrown as plain text, with a hint if a newer Node may be the cure.
func (r *run) hinted(thrown string) string {
	thrown = node.Plain(thrown)
	if version := r.version.Load(); version != nil {
		if hint := node.NewerHint(*version, r.found.Dir, thrown); hint != "" {
			return strings.TrimSuffix(thrown, ".") + ". " + hint
		}
	}
	return thrown
}

// start takes a new process from its join to running.
func (r *run) start() error {
	m := r.m
	ctx, cancel := context.WithTimeoutCause(r.ctx, m.cfg.JoinTimeout,
		fmt.Errorf("it did not call joinSession within %s", m.cfg.JoinTimeout))
	defer cancel()
	if err := m.await(ctx, func() bool { return r.joined || r.held != nil }); err != nil {
		return err
	}
	// The user has no deadline.
	if err := m.await(r.ctx, func() bool { return r.held == nil }); err != nil {
		return err
	}
	ctx, cancel = context.WithTimeout(r.ctx, loadGrace)
	defer cancel()
	finished := m.await(ctx, func() bool { return r.joined && r.loaded }) == nil
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}

	r.update(func() {
		r.ext.status, r.ext.problem = Running, ""
		r.active = r.active || !finished
	})
	m.cfg.Canvases.Revive(r.ctx, r.ext.id)
	r.update(func() {
		r.ready = true
		r.remember()
	})
	return nil
}

// explain turns the failure of a call to the process into the error for its caller.
func (r *run) explain(ctx context.Context, code string, err error) error {
	switch {
	case errors.Is(err, rpc.ErrBacklog):
		return fault.New(code, "The extension %s has stopped reading its input. Restart it.", r.ext.id)
	case !errors.Is(err, rpc.ErrClosed):
		return err
	}
	// A caller that tries again must find the instances stale, and not this process.
	if r.m.await(ctx, func() bool { return r.ext.run != r }) != nil {
		return ctx.Err()
	}
	r.m.publish()
	return fault.New(code, "The extension %s ended during the call: %v.", r.ext.id, context.Cause(r.ctx))
}
