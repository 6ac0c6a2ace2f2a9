// Package safe keeps a panic to the request or goroutine in which it happens. The panic is logged with its
// stack, and the rest of the process goes on.
package safe

import (
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/easel/easel/internal/fault"
)

// Call returns what f returns or, if f panics, a [fault.Error] that says so.
func Call[T any](f func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = fault.New(fault.Internal, "This failed because of a bug in Easel (%v). `easel doctor` names the log to report.", cause)
		}
	}()
	return f()
}

// Run calls f, for a caller that has nobody to tell of a panic.
func Run(f func()) {
	_, _ = Call(func() (any, error) { // it is logged
		f()
		return nil, nil
	})
}

// Go starts a goroutine that nothing waits for. Prefer a [Group].
func Go(f func()) { go Run(f) }

// AfterFunc is [time.AfterFunc] for a function that may panic.
func AfterFunc(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, func() { Run(f) }) }

// A Group is a [sync.WaitGroup] whose goroutines may panic.
type Group struct{ sync.WaitGroup }

// Go starts a goroutine that [Group.Wait] waits for.
func (g *Group) Go(f func()) { g.WaitGroup.Go(func() { Run(f) }) }
