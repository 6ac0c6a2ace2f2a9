package session

import (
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

// Show is [Session.Record] without the store, for what will be recorded soon or could not be.
func (s *Session) Show(e Entry) int64 {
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
	s.publish(jsonx.Marshal(Delta{"delta", seq, text[len(e.Text):]}))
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

// Data returns the data of the entry with a seq, or nil. The caller must not change it.
func (s *Session) Data(seq int64) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.timeline.find(seq); e != nil {
		return e.Data
	}
	return nil
}

// Past returns the entry of something that the user said before this session knew the conversation.
func Past(text string) Entry {
	return Entry{Kind: KindMessage, Origin: OriginTyped, Summary: text, State: Delivered}
}
