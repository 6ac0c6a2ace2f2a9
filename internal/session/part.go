package session

import (
	"encoding/json"

	"github.com/easel/easel/internal/jsonx"
)

// Record adds an entry of a chat to the timeline or, if it has a seq, replaces that one. It returns the seq.
func (s *Session) Record(e Entry) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	placed := s.placed(e)
	if err := s.save(placed); err != nil {
		return e.Seq, err
	}
	return placed.Seq, nil
}

// Sketch is [Session.Record] without the store, for what will be recorded soon or could not be.
func (s *Session) Sketch(e Entry) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	placed := s.placed(e)
	s.apply(placed)
	return placed.Seq
}

func (s *Session) placed(e Entry) entry {
	old := s.timeline.find(e.Seq)
	if old == nil {
		return s.stamp(entry{Entry: e})
	}
	e.At = old.At
	return entry{Entry: e}
}

// Extend sets an entry's text to one that begins with it, and sends pages only the rest. It stores nothing.
func (s *Session) Extend(seq int64, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.timeline.find(seq)
	s.publish(jsonx.Marshal(jsonx.Object{}.With("type", "delta").With("seq", seq).With("text", text[len(e.Text):])))
	e.Text = text
}

// Checkpoint stores an entry as pages have it already.
func (s *Session) Checkpoint(seq int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.store.Commit(s.timeline.find(seq).record())
}

// Timeline returns every entry, oldest first. Only messages have a Body.
func (s *Session) Timeline() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]Message, len(s.timeline.entries))
	for i, e := range s.timeline.entries {
		all[i] = e.message()
	}
	return all
}

// An Image is a picture that goes with a message, as the timeline shows it.
type Image struct {
	Name      string `json:"name"`
	Thumbnail string `json:"thumbnail,omitempty"`
}

// A Typed is what the user wrote in a chat.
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

// Type is [Session.Say] for a chat.
func (s *Session) Type(request string, t Typed) error {
	return s.enqueue(request, func() (entry, error) {
		e := entry{Files: t.Files, Command: t.Command, Entry: Entry{Origin: OriginTyped, Summary: t.Text, Images: t.Images, State: Waiting}}
		if len(t.Files) > 0 {
			e.Envelope = jsonx.Marshal(map[string][]string{"images": t.Files})
		}
		if t.Handled {
			e.State, e.Local = Delivered, true
		}
		return e, nil
	})
}

// Past returns the entry of something that the user said before this session knew the conversation.
func Past(text string) Entry {
	return Entry{Kind: KindMessage, Origin: OriginTyped, Summary: text, State: Delivered}
}

// ReleaseLooped lets go of what an extension sent while it was paused.
func (s *Session) ReleaseLooped(extensionID string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var released []entry
	for _, old := range s.timeline.undelivered {
		var envelope struct{ ExtensionID string }
		if old.Reason == ReasonLoop && json.Unmarshal(old.Envelope, &envelope) == nil && envelope.ExtensionID == extensionID {
			e := *old
			e.State, e.Reason = Waiting, ""
			released = append(released, e)
		}
	}
	return s.save(released...)
}

// EndWaits ends the waits of the agent's tool calls, for a turn that is being stopped.
func (s *Session) EndWaits() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.waiters {
		w.superseded = w.superseded || w.listens()
	}
	s.updateAgent()
	s.wake()
}
