package session

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

// A State says where a message is on its way to the agent.
type State string

// The states of a message.
const (
	// Waiting is in the inbox.
	Waiting State = "waiting"
	// Held stays out of the inbox until the user sends or discards it.
	Held      State = "held"
	Delivered State = "delivered"
	Withdrawn State = "withdrawn"
)

// Why a message is [Held].
const (
	ReasonRestart      = "restart"
	ReasonConversation = "conversation"
	ReasonScript       = "script"
	ReasonLoop         = "loop"
)

// The origins of a message that does not come from a control.
const (
	OriginTyped     = "typed"
	OriginExtension = "extension"
)

// CodeMessageChanged is the code of an error about a message that is no longer in the state that a request needs.
const CodeMessageChanged = "message_changed"

// Limits of the inbox.
const (
	MaxWaiting      = 1000
	MaxMessageBytes = 1 << 20
	// These keep scripts and extensions from filling the inbox, and so from locking the user out of it.
	maxScripted = 20
	maxSent     = 200
)

// text returns what the agent reads.
func (e *entry) text() string {
	text, envelope := cmp.Or(e.Body, e.Summary), string(e.Envelope)
	switch {
	case e.Command && envelope == "": // a mark would become its argument
		return text
	case e.Redelivered && envelope == "":
		envelope = `{"redelivered":true}`
	case e.Redelivered:
		envelope = strings.TrimSuffix(envelope, "}") + `,"redelivered":true}`
	case envelope == "":
		return text
	}
	return text + "\n" + envelope
}

// Say sends typed text to the agent. Like [Session.Act] and [Session.Resend], it takes effect once for
// each request id, however often that is repeated.
func (s *Session) Say(request, text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.New(fault.InvalidArgument, "The message is empty.")
	}
	return s.enqueue(request, func() (entry, error) {
		return entry{Entry: Entry{Origin: OriginTyped, Summary: text, State: Waiting}}, nil
	})
}

// Act sends what the user did to a control to whoever drew it.
func (s *Session) Act(request, surfaceID string, act surface.Act) error {
	return s.enqueue(request, func() (entry, error) {
		d := s.surfaces[surfaceID]
		if d == nil {
			return entry{}, fault.New(surface.CodeControlChanged, "This was closed before your answer arrived, so nothing was sent.")
		}
		m, err := d.Root.Act(surfaceID, act)
		if err != nil {
			return entry{}, err
		}
		e := entry{Body: m.Headline, Envelope: m.Envelope, Entry: Entry{
			Origin: m.Origin, Summary: m.Summary, Details: m.Details, State: Waiting, Audience: d.Audience,
			Source: &Source{Surface: surfaceID, Key: act.Key, Revision: d.Revision},
		}}
		switch {
		case m.Scripted && s.count(func(e *entry) bool { return e.Reason == ReasonScript }) >= maxScripted:
			return entry{}, fault.New(fault.LimitExceeded, "%d messages from scripts are held already. Send or discard them first.", maxScripted)
		case m.Scripted:
			e.State, e.Reason = Held, ReasonScript
		case d.Conversation != s.run && d.Conversation != s.conversationOf(d.Audience):
			e.State, e.Reason = Held, ReasonConversation
		}
		return e, nil
	})
}

// A Sent is a message from an extension.
type Sent struct {
	// From, Summary and Details are for the timeline.
	From, Summary string
	Details       []surface.Detail
	// Body and Envelope are what the agent reads.
	Body     string
	Envelope json.RawMessage
	// Looping holds it back, since the extension is paused.
	Looping bool
}

// Send queues an extension's message for the agent, and returns its seq.
func (s *Session) Send(m Sent) (seq int64, err error) {
	err = s.enqueue("", func() (entry, error) {
		if s.count(func(e *entry) bool { return e.Origin == OriginExtension }) >= maxSent {
			return entry{}, fault.New(fault.LimitExceeded, "%d messages from extensions are waiting already, which is the limit.", maxSent)
		}
		seq = s.seq + 1
		e := entry{Body: m.Body, Envelope: m.Envelope, Entry: Entry{
			Origin: OriginExtension, From: m.From, Summary: m.Summary, Details: m.Details, State: Waiting,
		}}
		if m.Looping {
			e.State, e.Reason = Held, ReasonLoop
		}
		return e, nil
	})
	return seq, err
}

// Resend sends a delivered or withdrawn message again, as a new entry.
func (s *Session) Resend(request string, seq int64) error {
	return s.enqueue(request, func() (entry, error) {
		old := s.timeline.find(seq)
		if old == nil || old.State != Delivered && old.State != Withdrawn {
			return entry{}, fault.New(CodeMessageChanged, "Only a delivered or withdrawn message can be sent again.")
		}
		if old.Local {
			return entry{}, fault.New(CodeMessageChanged, "This command was for an extension, not the agent. Type it again to run it again.")
		}
		e := *old
		e.State, e.After, e.Redelivered = Waiting, 0, old.Redelivered || old.State == Delivered
		return e, nil
	})
}

func (s *Session) enqueue(request string, compose func() (entry, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timeline.requests[request] {
		return nil
	}
	e, err := compose()
	if err != nil {
		return err
	}
	if size := len(e.text()); size > MaxMessageBytes {
		return fault.New(fault.LimitExceeded, "The message is %d bytes; the limit is %d MiB.", size, MaxMessageBytes>>20)
	}
	if len(s.timeline.undelivered) >= MaxWaiting {
		return fault.New(fault.LimitExceeded, "%d messages are waiting already, which is the limit. Let the agent read them, or withdraw some.", MaxWaiting)
	}
	e.Kind, e.Request = KindMessage, request
	return s.save(s.stamp(e))
}

// Release lets a held message go. Releasing it again is harmless.
func (s *Session) Release(seq int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.timeline.find(seq)
	switch {
	case old == nil || old.Kind != KindMessage || old.State == Withdrawn:
		return fault.New(CodeMessageChanged, "This message was discarded. Use Send again.")
	case old.State != Held:
		return nil
	}
	e := *old
	e.State, e.Reason = Waiting, ""
	return s.save(e)
}

// Withdraw takes back a message that the agent has not been given. Withdrawing it again is harmless.
func (s *Session) Withdraw(seq int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.timeline.find(seq)
	switch {
	case old == nil || old.Kind != KindMessage || old.State == Delivered || old.Sending:
		return fault.New(CodeMessageChanged, "Too late: the agent already has this message.")
	case old.State == Withdrawn:
		return nil
	}
	e := *old
	e.State, e.Reason = Withdrawn, ""
	return s.save(e)
}

// Pending returns how many messages wait for an audience.
func (s *Session) Pending(a Audience) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.count(func(e *entry) bool { return e.ready(a) })
}

// Takeable is [Session.Pending] without the slash commands, which a tool call's wait leaves for a prompt of their own.
func (s *Session) Takeable(a Audience) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.count(Wait{Audience: a}.wants)
}

// MessageText returns a message as its reader gets it.
func (s *Session) MessageText(seq int64) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.timeline.find(seq)
	if e == nil || e.Kind != KindMessage {
		return "", fault.New(fault.InvalidArgument, "There is no message %d. Reload the page.", seq)
	}
	return e.text(), nil
}

// ready reports whether the message is there for an audience to take.
func (e *entry) ready(a Audience) bool { return e.State == Waiting && !e.Sending && e.Audience == a }

func (s *Session) count(undelivered func(*entry) bool) (n int) {
	for _, e := range s.timeline.undelivered {
		if undelivered(e) {
			n++
		}
	}
	return n
}

// holdWaiting keeps what waits for the agent from reaching another conversation.
func (s *Session) holdWaiting() error {
	var held []entry
	for _, old := range s.timeline.undelivered {
		if old.ready(Agent) {
			e := *old
			e.State, e.Reason = Held, ReasonConversation
			held = append(held, e)
		}
	}
	return s.save(held...)
}
