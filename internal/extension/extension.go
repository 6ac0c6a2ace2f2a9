package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/node"
	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/fault"
)

// maxRestarts is how often an extension is restarted within a minute.
const maxRestarts = 3

// An extension is one folder, across all its processes. Methods without a context need m.mu held.
type extension struct {
	m        *Manager
	id, name string
	log      *node.Log

	// checking is held while its code is compared with the disk, and guards checked. It comes before m.deciding.
	checking sync.Mutex
	checked  time.Time
	// large is set if its code has too many files to compare before each call.
	large atomic.Bool
	// dialogs counts those that wait for the user, and answered is when the latest ended.
	dialogs  atomic.Int32
	answered atomic.Pointer[time.Time]
	// queries outlasts a process, so that one that crashes in a loop gets no more side questions for it.
	queries *rate.Limiter

	found   finding
	status  Status
	problem string
	// offer outlives a process that is being replaced, so that calls wait and do not fail.
	offer *offer
	// outbid is the offer that failed because an earlier extension has one of its tools.
	outbid    *offer
	wants     Access
	run       *run            // nil unless starting or running
	lastDone  <-chan struct{} // closed once the latest process is gone
	revoked   chan struct{}   // closed and replaced each time that the user stops it
	losses    int             // how often its instances have lost their provider
	crashes   []time.Time
	troubles  []Trouble // not yet published
	suspended bool      // disabled by an extension, for this session
	greeted   bool      // its sessionStart hook has run
}

// load ends any process and takes the status that the finding calls for. With start, that is not idle.
func (e *extension) load(start bool) {
	e.crashes = nil
	switch status, problem := e.obstacle(); {
	case status != "":
		e.halt(status, problem)
	case e.found.cached != nil && !start:
		e.halt(Idle, "")
		e.offer = e.found.cached
	default:
		e.launch(0)
	}
	if e.watched() {
		e.m.watch()
	}
}

// obstacle returns the status that keeps the extension from running, if there is one, and why.
func (e *extension) obstacle() (Status, string) {
	switch f, cfg := e.found, e.m.cfg; {
	case f.Entry == "":
		return Failed, "the folder has no " + discover.EntryName + ". " + cmp.Or(f.Hint, "Add one that calls joinSession.")
	case e.suspended || f.consent.Disabled && cfg.Only == "":
		return Disabled, ""
	case f.Source != discover.Project || f.consent.Trusted || cfg.TrustProject || cfg.Only != "":
		return "", ""
	case f.unreadable != nil:
		return Untrusted, f.unreadable.Error()
	case f.outdated():
		return Untrusted, "its code has changed, and will not run until the user trusts it again, on the page or with `easel ext trust`"
	}
	return Untrusted, "it will not run until the user trusts it, on the page or with `easel ext trust`"
}

// halt ends any process and withdraws everything.
func (e *extension) halt(status Status, problem string) {
	e.retire()
	e.status, e.problem, e.offer, e.outbid, e.wants = status, problem, nil, nil, Access{}
}

func (e *extension) fail(problem string) {
	e.log.Printf("failed: %s", problem)
	e.halt(Failed, problem)
}

func (e *extension) retire() {
	if e.run != nil {
		e.run.cancel(errStopped)
		e.run = nil
		e.losses++
	}
}

var errStopped = errors.New("it was stopped or reloaded")

// launch replaces any process with a new one, which starts after delay.
func (e *extension) launch(delay time.Duration) {
	if e.m.closed {
		return
	}
	e.retire()
	r, previous := newRun(e), e.lastDone
	e.run, e.lastDone, e.status, e.problem, e.outbid = r, r.done, Starting, "", nil
	e.m.watch()
	e.m.workers.Go(func() { r.supervise(previous, delay) })
}

// lost deals with the end of a run that nobody asked to end.
func (e *extension) lost(r *run, cause error) {
	if e.status != Running {
		e.fail(cause.Error())
		e.m.dropCache(r.found)
		return
	}
	e.crashes = slices.DeleteFunc(e.crashes, func(at time.Time) bool { return time.Since(at) > time.Minute })
	if len(e.crashes) == maxRestarts {
		e.fail(fmt.Sprintf("it crashed again after %d restarts in a minute: %v", maxRestarts, cause))
		return
	}
	delay := e.m.cfg.RestartDelay << (2 * len(e.crashes))
	e.crashes = append(e.crashes, time.Now())
	e.log.Printf("crashed: %v; restarting in %s", cause, delay)
	e.launch(delay)
	e.problem = "it is restarting after a crash: " + cause.Error()
}

// acquire returns the running process, after starting it or waiting for it. A failure has the given
// code. With revived, a process that had to be waited for also has its instances back.
func (e *extension) acquire(ctx context.Context, code string, revived bool) (r *run, err error) {
	if !e.large.Load() {
		e.checkCode()
	}
	m := e.m
	m.mu.Lock()
	status := e.status
	if r = e.run; status == Running {
		r.used = true
	}
	m.mu.Unlock()
	if status == Running {
		return r, nil
	}

	m.update(func() {
		if e.status == Idle {
			e.launch(0)
		}
	})
	if interrupted := m.await(ctx, func() bool {
		switch r = e.run; {
		case r == nil || r.held != nil:
			info := e.info()
			err = fault.New(code, "The extension %s is not running: %s.",
				e.id, cmp.Or(info.Problem, "it is "+string(info.Status)))
		case e.status != Running || revived && !r.ready:
			return false
		default:
			r.used = true
		}
		return true
	}); interrupted != nil {
		return nil, ctx.Err()
	}
	return r, err
}

// canvasCall is the context that a canvas handler gets.
type canvasCall struct {
	SessionID string `json:"sessionId"`
	canvas.Params
	Host struct {
		Capabilities struct {
			Canvases bool `json:"canvases"`
		} `json:"capabilities"`
	} `json:"host"`
	Session struct {
		WorkingDirectory string `json:"workingDirectory"`
	} `json:"session"`
}

// Call implements [canvas.Provider].
func (e *extension) Call(ctx context.Context, method string, params canvas.Params) (json.RawMessage, error) {
	r, err := e.acquire(ctx, canvas.CodeProviderUnavailable, method != canvas.MethodOpen)
	if err == nil {
		err = r.answering(ctx, canvas.CodeProviderUnavailable)
	}
	if err != nil {
		return nil, err
	}
	call := canvasCall{SessionID: e.m.cfg.SessionID, Params: params}
	call.Host.Capabilities.Canvases = true
	call.Session.WorkingDirectory = e.m.cfg.Dir
	result, err := r.conn.Call(ctx, method, call)
	if thrown, ok := errors.AsType[*rpc.Error](err); ok {
		return nil, fault.New(canvasCode(thrown), "%s", r.hinted(thrown.Message))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		r.missedDeadline(cmp.Or(params.ActionName, method) + " handler")
	}
	if err != nil {
		return nil, r.explain(ctx, canvas.CodeProviderUnavailable, err)
	}
	return result, nil
}

func canvasCode(thrown *rpc.Error) string {
	if code := gjson.GetBytes(thrown.Data, "code").Str; code != "" {
		return code
	}
	// The official SDK sends this one without its code.
	if strings.Contains(thrown.Message, "No handler implemented") {
		return canvas.CodeActionNoHandler
	}
	return canvas.CodeHandlerError
}

func hasInstance(instances []canvas.Instance, extensionID string) bool {
	return slices.ContainsFunc(instances, func(i canvas.Instance) bool { return i.ExtensionID == extensionID })
}
