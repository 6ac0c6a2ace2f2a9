package wrap

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/easel/easel/internal/safe"
)

// A stream is opened again after firstRetry, unless the server names a time. Each failure doubles that, up to lastRetry.
const (
	firstRetry = 250 * time.Millisecond
	lastRetry  = 30 * time.Second
)

// An httpSession is what every request says of the connection that it belongs to. Either part may be missing.
type httpSession struct{ id, version string }

func (s httpSession) stateless() bool { return s.id == "" && s.version >= firstStateless }

func (s httpSession) header() http.Header {
	h := http.Header{}
	if s.id != "" {
		h.Set(sessionHeader, s.id)
	}
	if s.version != "" {
		h.Set(versionHeader, s.version)
	}
	return h
}

func (r *remote) currentSession() httpSession {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.session
}

func (r *remote) setSession(s httpSession) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.session = s
}

// renew replaces a session that the server has forgotten. An agent on standard streams would not know to do that.
func (r *remote) renew(ctx context.Context, expired httpSession) (httpSession, error) {
	r.renewing.Lock()
	defer r.renewing.Unlock()
	r.mu.Lock()
	current, greeting := r.session, r.greeting
	r.mu.Unlock()
	if current != expired {
		return current, nil
	}
	// Requests that come meanwhile go to the old session, and so wait here in their turn.
	opening := &exchange{header: headerOf(greeting), message: greeting, hidden: true}
	if err := r.post(ctx, opening); err != nil {
		return expired, err
	} else if opening.session.version == "" {
		return expired, fmt.Errorf("%s has ended the session, and refuses a new one", r.Host())
	}
	ready := []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	if err := r.post(ctx, &exchange{header: headerOf(ready), message: ready, session: opening.session}); err != nil {
		return expired, err
	}
	r.setSession(opening.session)
	return opening.session, nil
}

// listen keeps a session's standalone stream open, if the server has one. That carries what belongs to no request.
func (r *remote) listen(s httpSession) {
	ctx, stop := context.WithCancel(r.ctx)
	r.mu.Lock()
	if r.stopListening != nil {
		r.stopListening()
	}
	r.stopListening = stop
	r.mu.Unlock()
	tried, markTried := context.WithCancel(ctx)
	safe.Go(func() {
		at := cursor{retry: firstRetry}
		for backoff := time.Duration(0); ; {
			before, began := at.lastID, time.Now()
			err := r.get(ctx, s, &at, markTried, r.emit)
			if markTried(); isFinal(err) && (at.lastID == "" || statusOf(err) == http.StatusNotFound) {
				return
			} else if isFinal(err) {
				at.lastID = "" // the server no longer has what was missed
			}
			if backoff = min(2*backoff+firstRetry, lastRetry); at.lastID != before || time.Since(began) > lastRetry {
				backoff = 0
			}
			if !sleep(ctx, max(at.retry, backoff)) {
				return
			}
		}
	})
	awaitBriefly(tried.Done()) // a server drops what it has no stream for
}

// get opens a stream, from a cursor if that has an id, and reads it to its end.
func (r *remote) get(ctx context.Context, s httpSession, at *cursor, opened func(), handle func([]byte)) error {
	protocol := s.header()
	if at.lastID != "" {
		protocol.Set("Last-Event-ID", at.lastID)
	}
	resp, err := r.do(ctx, http.MethodGet, protocol, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if mediaType(resp) != "text/event-stream" {
		return &statusError{status: http.StatusMethodNotAllowed, message: r.Host() + " offers no stream"}
	}
	opened()
	readEvents(resp.Body, at, handle)
	return nil
}

// isFinal reports whether the same request would be refused again.
func isFinal(err error) bool {
	status := statusOf(err)
	return status/100 == 4 && status != http.StatusConflict && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
