package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
)

// ErrSuperseded ends a wait when a newer one asks for the same messages, or the agent's turn is over. An agent can abandon a call
// without saying so, and the abandoned wait must not take what the new one is for.
var ErrSuperseded = errors.New("a newer wait took over")

// A Wait says which messages [Session.Take] is after.
type Wait struct {
	Audience Audience
	// Surface, if set, limits it to the messages from that surface.
	Surface string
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
func (s *Session) Take(ctx context.Context, wait Wait) (*Delivery, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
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
			return &Delivery{session: s, entries: batch, conversation: s.conversation}, nil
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

// batch returns the next messages for a wait, marked as sending.
func (s *Session) batch(w Wait) (batch []entry) {
	size := 0
	for _, old := range s.timeline.undelivered {
		if !w.wants(old) || s.yields(w, old) {
			continue
		}
		if size += len(old.text()); w.Budget > 0 && size > w.Budget && len(batch) > 0 {
			break
		}
		if len(batch) > 0 && (old.Command || batch[0].Command) {
			break
		}
		e := *old
		e.Sending = true
		if s.seq > e.Seq {
			e.After = s.seq
		}
		batch = append(batch, e)
	}
	return batch
}

func (w Wait) wants(e *entry) bool {
	return e.ready(w.Audience) && (w.Background || !e.Command) && (w.Surface == "" || e.Source != nil && e.Source.Surface == w.Surface)
}

// yields reports whether another wait has the better claim to a message than w.
func (s *Session) yields(w Wait, e *entry) bool {
	return slices.ContainsFunc(s.waiters, func(other *waiter) bool {
		return !other.superseded && other.wants(e) && (w.Background && !other.Background || w.Surface == "" && other.Surface != "")
	})
}

// A Delivery is messages on their way to a reader, who must call [Delivery.Settle].
type Delivery struct {
	session *Session
	entries []entry
	once    sync.Once
	// conversation is the one that the agent was in when it took them.
	conversation string
}

// A Message is one message as its reader gets it.
type Message struct {
	Entry
	// Body is what was said. Text adds the line that says where it came from.
	Body, Text string
	// Files and Command are those of a [Typed].
	Files   []string
	Command bool
}

func (e *entry) message() Message {
	return Message{Entry: e.Entry, Body: cmp.Or(e.Body, e.Summary), Text: e.text(), Files: e.Files, Command: e.Command}
}

// Messages returns the messages, oldest first. There is at least one.
func (d *Delivery) Messages() []Message {
	messages := make([]Message, len(d.entries))
	for i := range d.entries {
		messages[i] = d.entries[i].message()
	}
	return messages
}

// Text returns the messages as the agent reads them, with a blank line between them.
func (d *Delivery) Text() string {
	texts := make([]string, len(d.entries))
	for i := range d.entries {
		texts[i] = d.entries[i].text()
	}
	return strings.Join(texts, "\n\n")
}

// Delivered returns the messages that the agent has been given, oldest first.
func (s *Session) Delivered() (messages []Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.timeline.entries {
		if e.State == Delivered && e.Audience == Agent && !e.Local {
			messages = append(messages, e.message())
		}
	}
	return messages
}

// Settle marks the messages as delivered, or puts them back in the inbox. Only the first call counts.
func (d *Delivery) Settle(delivered bool) {
	d.once.Do(func() {
		s := d.session
		s.mu.Lock()
		defer s.mu.Unlock()
		settled := slices.Clone(d.entries)
		for i := range settled {
			settled[i].Sending = false
			if delivered {
				settled[i].State = Delivered
			} else if settled[i].Audience == Agent && d.conversation != s.run && d.conversation != s.conversation {
				settled[i].State, settled[i].Reason = Held, ReasonConversation
			}
		}
		// What has happened cannot be refused. The store still says "sending", which is safe: a later
		// start holds these and marks them as redelivered.
		if err := s.save(settled...); err != nil {
			slog.Warn("a delivery was not recorded", "error", err)
			s.apply(settled...)
		}
	})
}
