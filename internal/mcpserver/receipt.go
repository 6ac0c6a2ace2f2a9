package mcpserver

import (
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// A receipt tells a call what became of its response. The SDK cannot: it cancels a handler's context only some
// time after it has read the cancellation, and writes the response anyway, which the client then throws away
// together with the user's messages in it.
type receipt struct {
	// arguments are the call's, if the transport has taken them out of its request.
	arguments json.RawMessage
	cancelled atomic.Bool

	mu     sync.Mutex
	closed bool
	report func(session.Outcome)
}

// expect has report called once the outcome is known. A call has no receipt if its id is in use, and then the
// client could not tell its response from another.
func (r *receipt) expect(report func(session.Outcome)) {
	if r == nil {
		report(turn.Unknown)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.report = report; r.closed {
		report(turn.NotSent)
	}
}

// expected reports whether the call has its result, which has yet to be written.
func (r *receipt) expected() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.report != nil && !r.closed
}

// close reports the outcome. Only the first call counts.
func (r *receipt) close(outcome session.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && r.report != nil {
		r.report(outcome)
	}
	r.closed = true
}
