package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
)

// ErrSuperseded ends a wait when a newer one asks for the same messages, or the agent's turn is over. An agent can abandon a call
// without saying so, and the abandoned wait must not take what the new one is for.
var ErrSuperseded = errors.New("a newer wait took over")

// ErrReplaced ends the wait for one surface when another question is drawn in its place.
var ErrReplaced = fault.New("question_replaced", "Another question was drawn under this surface_id before the user had answered.")

// A Wait says which messages [Session.Take] is after.
type Wait struct {
	Audience Audience
	// Surface, if set, limits it to the answers to that surface as it was drawn in Revision.
	Surface  string
	Revision int
	// Budget, if set, is about how many bytes the reader can take at once. One message always goes.
	Budget int
	// Background marks the wait of a bridge or a chat, which leaves messages to a tool call that waits.
	Background bool
}

type waiter struct {
	Wait
	superseded bool
}

// Take returns the waiting messages, as soon as there are any. If it fails, it has consumed nothing.
// Package turn is its only caller.
func (s *Session) Take(ctx context.Context, wait Wait) (*Batch, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.replaced(wait) {
		return nil, ErrReplaced
	}
	me := &waiter{Wait: wait}
	for _, w := range s.waiters {
		w.superseded = w.superseded || w.Audience == me.Audience && w.Surface == me.Surface && w.Background == me.Background
	}
	s.waiters = append(s.waiters, me)
	s.wake()
	defer func() {
		s.waiters = slices.DeleteFunc(s.waiters, func(w *waiter) bool { return w == me })
		s.updateAgent()
		s.wake()
	}()
	for {
		if s.replaced(wait) {
			return nil, ErrReplaced
		}
		if me.superseded {
			return nil, ErrSuperseded
		}
		// Running out of time is no reason to leave behind what has come, as being cancelled is.
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, ctx.Err()
		}
		if batch := s.batch(wait); len(batch) > 0 {
			// Stored first, so that after a crash these are known as possibly seen.
			if err := s.save(batch...); err != nil {
				return nil, err
			}
			b := &Batch{session: s}
			for _, e := range batch {
				b.Messages = append(b.Messages, e.message())
			}
			return b, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if wait.Surface != "" && s.surfaces[wait.Surface] == nil {
			return nil, s.noSurface(wait.Surface)
		}
		s.updateAgent()
		s.await(ctx)
	}
}

func (s *Session) replaced(w Wait) bool {
	d := s.surfaces[w.Surface]
	return d != nil && d.replacedAt > w.Revision
}

// imageCost is what an attached image counts for in a [Wait.Budget].
const imageCost = 2 << 10

// batch returns the next messages for a wait, marked as sending.
func (s *Session) batch(w Wait) (batch []entry) {
	size := 0
	for _, old := range s.timeline.undelivered {
		if !w.wants(old) || s.yields(w, old) {
			continue
		}
		if size += len(old.text()) + len(old.Files)*imageCost; w.Budget > 0 && size > w.Budget && len(batch) > 0 {
			break
		}
		if len(batch) > 0 && (old.Command || batch[0].Command) {
			break
		}
		e := *old
		e.Sending, e.Outdated = true, s.outdated(old)
		if s.seq > e.Seq {
			e.After = s.seq
		}
		batch = append(batch, e)
	}
	return batch
}

func (w Wait) wants(e *entry) bool {
	return e.ready(w.Audience) && (w.Background || !e.Command) && (w.Surface == "" || e.surface() == w.Surface)
}

// yields reports whether another wait has the better claim to a message than w.
func (s *Session) yields(w Wait, e *entry) bool {
	return slices.ContainsFunc(s.waiters, func(other *waiter) bool {
		return !other.superseded && other.wants(e) && (w.Background && !other.Background || w.Surface == "" && other.Surface != "")
	})
}

// A Message is one message as its reader gets it.
type Message struct {
	Entry
	// Body is what was said. Text adds the line that says where it came from.
	Body, Text string
	// Files and Command are those of a [Typed].
	Files   []string
	Command bool
	// Approval is set if it lets an agent act on its plan.
	Approval bool
	// Extension is the id of the extension that sent it.
	Extension string
}

func (e *entry) message() Message {
	return Message{
		Entry: e.Entry, Body: cmp.Or(e.Body, e.Summary), Text: e.text(), Files: e.Files, Command: e.Command, Extension: e.extension(),
		Approval: e.Approval,
	}
}

func (e *entry) extension() string { return gjson.GetBytes(e.Envelope, "extensionId").Str }

// A Batch is messages on their way to a reader, who must call [Batch.Finish] once.
type Batch struct {
	session *Session
	// Messages has at least one, oldest first.
	Messages []Message
}

// An Outcome is what became of a [Batch].
type Outcome int

// The outcomes.
const (
	// NotSent means that the reader cannot have seen it. It goes back to the inbox.
	NotSent Outcome = iota
	// Received means that the reader's process has it.
	Received
	// Unknown means that the reader may have seen it. It goes back to the inbox, marked as redelivered.
	Unknown
	// PassedOn means that a [Submitter] has acted on it, and has no way to tell the agent. It goes to the agent's
	// inbox, whatever becomes of its surface.
	PassedOn
)

// Written shows the messages as delivered ahead of [Batch.Finish], for a reader that would die with this
// process, and so has them for certain only once it has answered.
func (b *Batch) Written() { b.change(func(e *entry) { e.State, e.Reason = Delivered, "" }) }

// Finish records the outcome in one commit. A message that was to be held while it was on its way is held
// now, and so is one that was shown as delivered and may not have been.
func (b *Batch) Finish(outcome Outcome) {
	b.change(func(e *entry) {
		e.Sending, e.Redelivered = false, e.Redelivered || outcome == Unknown
		switch {
		case outcome == Received:
			e.State, e.Reason = Delivered, ""
		case outcome == PassedOn:
			e.State, e.Reason, e.Audience, e.Confirmed = Waiting, "", Agent, true
		case e.Reason != "" || e.State == Delivered:
			e.State, e.Reason = Held, cmp.Or(e.Reason, ReasonRestart)
		}
	})
}

func (b *Batch) change(do func(*entry)) {
	s := b.session
	s.mu.Lock()
	defer s.mu.Unlock()
	changed := make([]entry, len(b.Messages))
	for i, m := range b.Messages {
		changed[i] = *s.timeline.find(m.Seq)
		do(&changed[i])
	}
	// What has happened cannot be refused. The store still says "sending", which is safe: a later
	// start holds these and marks them as redelivered.
	if err := s.save(changed...); err != nil {
		slog.Warn("a delivery was not recorded", "error", err)
		s.apply(changed...)
	}
}

// A Backlog counts the messages that an audience has not been given.
type Backlog struct {
	// Waiting are in the inbox. Commands are those of them that must be a prompt of their own.
	Waiting, Commands int
	Held              int
}

// Backlog counts the messages for an audience.
func (s *Session) Backlog(a Audience) Backlog {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Backlog{
		Waiting:  s.count(func(e *entry) bool { return e.ready(a) }),
		Commands: s.count(func(e *entry) bool { return e.ready(a) && e.Command }),
		Held:     s.count(func(e *entry) bool { return e.State == Held && e.Audience == a }),
	}
}

// hold returns the undelivered messages that match, held for a reason and not yet saved. One that is on its
// way only gets the reason, which holds it if it comes back.
func (s *Session) hold(reason Reason, match func(*entry) bool) (held []entry) {
	for _, old := range s.timeline.undelivered {
		if old.Reason != reason && match(old) {
			e := *old
			if e.Reason = reason; !e.Sending {
				e.State = Held
			}
			held = append(held, e)
		}
	}
	return held
}
