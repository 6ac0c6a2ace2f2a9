package session

import (
	"context"
	"slices"
)

// Revisions returns the revision of each open surface, as a mark for [Session.AwaitAnswers].
func (s *Session) Revisions() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	revisions := make(map[string]int, len(s.surfaces))
	for id, d := range s.surfaces {
		revisions[id] = d.Revision
	}
	return revisions
}

// AwaitAnswers returns when ctx ends, or when no question that the agent has drawn since a mark is
// still open and unanswered.
func (s *Session) AwaitAnswers(ctx context.Context, mark map[string]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ctx.Err() == nil && s.asking(mark) {
		s.await(ctx)
	}
}

func (s *Session) asking(mark map[string]int) bool {
	for id, d := range s.surfaces {
		answers := func(e *entry) bool {
			return e.Source != nil && e.Source.Surface == id && e.Source.Revision == d.Revision && (e.State == Waiting || e.State == Delivered)
		}
		if d.Audience == Agent && d.Revision != mark[id] && d.Root.Asks(d.Target) && !slices.ContainsFunc(s.timeline.entries, answers) {
			return true
		}
	}
	return false
}
