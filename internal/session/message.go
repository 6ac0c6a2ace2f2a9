package session

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/store"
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

// A Reason says why a message is [Held].
type Reason string

// The reasons.
const (
	// ReasonRestart is for one that was waiting when Easel or the agent ended.
	ReasonRestart Reason = "restart"
	// ReasonConversation is for one that was meant for another conversation than the agent is in.
	ReasonConversation Reason = "conversation"
	// ReasonQuestion is for an answer whose question has changed or was closed.
	ReasonQuestion Reason = "question"
	// ReasonScript is for one that an html component or an app posted without a gesture of the user's.
	ReasonScript Reason = "script"
	// ReasonLoop is for one from an extension that is paused.
	ReasonLoop Reason = "loop"
)

// The origins of a message that does not come from a control.
const (
	OriginTyped     = "typed"
	OriginExtension = "extension"
	// OriginApp is an MCP App's.
	OriginApp = "app"
	// OriginHook is an extension's reason for the agent to go on after its turn.
	OriginHook = "hook"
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
	text := cmp.Or(e.Body, e.Summary)
	var members []string
	if len(e.Envelope) > 0 {
		members = append(members, string(e.Envelope[1:len(e.Envelope)-1]))
	}
	if e.Outdated && e.Origin != OriginReview { // a review always has it
		members = append(members, `"revision":`+strconv.Itoa(e.Source.Revision))
	}
	if e.Redelivered && (!e.Command || members != nil) { // a line of its own would become a command's argument
		members = append(members, `"redelivered":true`)
	}
	if members == nil {
		return text
	}
	return text + "\n{" + strings.Join(members, ",") + "}"
}

// An Image is a picture that goes with a message, as the timeline shows it.
type Image struct {
	Name      string `json:"name"`
	Thumbnail string `json:"thumbnail,omitempty"`
}

// A Typed is what the user wrote in the Message box.
type Typed struct {
	Text string
	// Files are the paths of the Images.
	Images []Image
	Files  []string
	// Command marks a slash command of the agent's, which must be a prompt of its own.
	Command bool
	// Handled marks what is not for the agent, and only shows in the timeline.
	Handled bool
}

// Seen reports whether the page's request with this id has taken effect.
func (s *Session) Seen(request string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.timeline.requests[request]
}

// Say sends what the user typed to the agent. Like [Session.Act] and [Session.Resend], it takes effect once
// for each request id, however often that is repeated.
func (s *Session) Say(request string, t Typed) error {
	if strings.TrimSpace(t.Text) == "" && len(t.Images) == 0 {
		return fault.New(fault.InvalidArgument, "The message is empty.")
	}
	return s.enqueue(request, func() (entry, error) {
		e := entry{Files: t.Files, Command: t.Command, Entry: Entry{Origin: OriginTyped, Summary: t.Text, Images: t.Images, State: Waiting}}
		if len(t.Files) > 0 {
			e.Envelope = jsonx.Marshal(map[string][]string{"images": t.Files})
		}
		if t.Handled {
			e.State, e.Local = Delivered, true
		} else {
			s.spokenAt = s.revisions()
		}
		return e, nil
	})
}

// Act sends what the user did to a control to whoever drew it. The revision is the one that the user saw.
func (s *Session) Act(request, surfaceID string, revision int, act surface.Act) error {
	return s.enqueue(request, func() (entry, error) {
		d := s.surfaces[surfaceID]
		if d == nil {
			return entry{}, fault.New(surface.CodeControlChanged, "This was closed before your answer arrived, so nothing was sent.")
		}
		m, err := d.Root.Act(surfaceID, act)
		if err != nil {
			return entry{}, err
		}
		return s.answer(d, act.Key, revision, m)
	})
}

// answer returns the entry for a message from a surface, held if it may not go at once.
func (s *Session) answer(d *drawing, key string, revision int, m surface.Message) (entry, error) {
	e := entry{Body: m.Headline, Envelope: s.withFilters(d, m.Envelope), Entry: Entry{
		Origin: m.Origin, Summary: m.Summary, Details: m.Details, State: Waiting, Audience: d.Audience,
		Source: &Source{Surface: d.ID, Key: key, Revision: d.answered(revision)},
	}}
	// A review keeps what it was about in its rounds.
	if (d.isQuestion() || m.Origin == "form") && m.Origin != OriginReview && e.Source.Revision >= d.Reworded {
		e.Source.Lead = d.lead(key)
	}
	switch {
	case m.Scripted:
		return s.holdScripted(e)
	case d.Conversation != s.run && d.Conversation != s.conversationOf(d.Audience):
		e.State, e.Reason = Held, ReasonConversation
	case d.overtook(&e):
		e.State, e.Reason = Held, ReasonQuestion
	}
	return e, nil
}

func (s *Session) holdScripted(e entry) (entry, error) {
	if s.count(func(e *entry) bool { return e.Reason == ReasonScript }) >= maxScripted {
		return entry{}, fault.New(fault.LimitExceeded, "%d messages from scripts are held already. Send or discard them first.", maxScripted)
	}
	e.State, e.Reason = Held, ReasonScript
	return e, nil
}

// A Sent is a message from an extension or an app.
type Sent struct {
	// Origin is [OriginExtension], [OriginHook] or [OriginApp].
	Origin string
	// From, Summary and Details are for the timeline.
	From, Summary string
	Details       []surface.Detail
	// Body and Envelope are what the agent reads.
	Body     string
	Envelope json.RawMessage
	// Looping holds it back, since the extension is paused.
	Looping bool
	// Scripted holds it back, since the user made no gesture.
	Scripted bool
	// Request is the id under which a page asked for it, if one did.
	Request string
}

// Send queues a message for the agent, and returns its seq.
func (s *Session) Send(m Sent) (seq int64, err error) {
	err = s.enqueue(m.Request, func() (entry, error) {
		if m.Origin != OriginApp && s.count(func(e *entry) bool { return e.Origin == OriginExtension }) >= maxSent {
			return entry{}, fault.New(fault.LimitExceeded, "%d messages from extensions are waiting already, which is the limit.", maxSent)
		}
		seq = s.seq + 1
		e := entry{Body: m.Body, Envelope: m.Envelope, Entry: Entry{
			Origin: m.Origin, From: m.From, Summary: m.Summary, Details: m.Details, State: Waiting,
		}}
		if m.Looping {
			e.State, e.Reason = Held, ReasonLoop
		} else if m.Scripted {
			return s.holdScripted(e)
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
		if old.Approval || old.Origin == OriginReview && old.State == Withdrawn {
			return entry{}, fault.New(CodeMessageChanged, "This cannot be sent again from here. Send it from the review.")
		}
		if old.Local {
			return entry{}, fault.New(CodeMessageChanged, "This command was for an extension, not the agent. Type it again to run it again.")
		}
		e := *old
		e.State, e.After, e.Redelivered = Waiting, 0, old.Redelivered || old.State == Delivered
		e.Confirmed, e.Sending = false, false
		if e.Audience == Submitter { // which has had its one verdict
			e.Audience = s.latest(e.surface()).Audience
		}
		if d := s.surfaces[e.surface()]; d != nil && d.overtook(&e) {
			e.State, e.Reason = Held, ReasonQuestion
		}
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
		return fault.New(fault.LimitExceeded,
			"%d messages are waiting already, which is the limit. Let the agent read them, or withdraw some.", MaxWaiting)
	}
	e.Kind, e.Request = KindMessage, request
	with := e.with
	e.with = nil
	return s.saveWith(with, []entry{s.stamp(e)})
}

// Release lets a held message go, whose user was shown a reason. It stays held if its question has changed, unless
// that was the reason. Releasing it again is harmless.
func (s *Session) Release(seq int64, shown Reason) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.timeline.find(seq)
	switch {
	case old == nil || old.Kind != KindMessage || old.State == Withdrawn:
		return fault.New(CodeMessageChanged, "This message was discarded. Use Send again.")
	case old.State != Held:
		return nil
	case old.Approval:
		return fault.New(CodeMessageChanged, "This approval is no longer waited for. Discard it, and approve the plan that is shown now.")
	}
	e := *old
	e.State, e.Reason, e.Confirmed = Waiting, "", old.Confirmed || shown == ReasonQuestion
	if s.latest(e.surface()).overtook(&e) {
		e.State, e.Reason = Held, ReasonQuestion
	}
	return s.save(e)
}

// ReleaseLooped lets go of what an extension sent while it was paused.
func (s *Session) ReleaseLooped(extensionID string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var released []entry
	for _, old := range s.timeline.undelivered {
		if old.Reason == ReasonLoop && old.extension() == extensionID {
			e := *old
			e.State, e.Reason = Waiting, ""
			released = append(released, e)
		}
	}
	return s.save(released...)
}

// Withdraw takes back a message that the agent has not been given. Withdrawing it again is harmless.
// The records are stored in the same commit.
func (s *Session) Withdraw(seq int64, with ...store.Record) error {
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
	return s.saveWith(with, []entry{e})
}

// IsHeld reports whether the message with a seq is [Held].
func (s *Session) IsHeld(seq int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.timeline.find(seq)
	return e != nil && e.State == Held
}

// MessageText returns a message as its reader gets it.
func (s *Session) MessageText(seq int64) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.timeline.find(seq)
	if e == nil || e.Kind != KindMessage {
		return "", fault.New(fault.InvalidArgument, "There is no message %d. Reload the page.", seq)
	}
	asTaken := *e
	if e.State != Delivered {
		asTaken.Outdated = s.outdated(e)
	}
	return asTaken.text(), nil
}

// surface returns the id of the surface that the message came from, or "".
func (e *entry) surface() string {
	if e.Source == nil {
		return ""
	}
	return e.Source.Surface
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
