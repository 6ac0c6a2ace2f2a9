package session

import (
	"cmp"
	"slices"

	"github.com/easel/easel/internal/excerpt"
)

const maxTitleLength = 100

// A Summary is how a session stands, for a user who is looking elsewhere.
type Summary struct {
	Agent AgentStatus
	// Title is what the user said first, or else the heading of the first surface.
	Title string
	// Questions are the surfaces that wait for an answer or a verdict, and Live the entries that are still open.
	Questions []Surface
	Live      []Entry
	// Changed is closed when the summary may no longer hold.
	Changed <-chan struct{}
}

// Summary returns how the session stands now.
func (s *Session) Summary() Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.summarized == nil {
		s.summarized = make(chan struct{})
	}
	sum := Summary{Agent: s.agent, Changed: s.summarized}
	for _, e := range s.timeline.entries {
		if e.Live {
			sum.Live = append(sum.Live, e.Entry)
		} else if e.Origin == OriginTyped {
			sum.Title = cmp.Or(sum.Title, e.Summary)
		}
	}
	answered := s.answeredRevisions()
	submitted := slices.ContainsFunc(s.waiters, func(w *waiter) bool { return w.Audience == Submitter })
	for _, d := range s.ordered() {
		if sum.Title == "" {
			sum.Title = d.heading()
		}
		// A user who has since said something else has passed a question over. A review stands until it has a verdict.
		open := d.Review || (d.Waited || d.Root.Asks(d.Target)) && d.Posed() > s.spokenAt[d.ID]
		if open && d.Posed() > answered[d.ID] && (d.Audience != Submitter || submitted) {
			sum.Questions = append(sum.Questions, d.Surface)
		}
	}
	sum.Title = excerpt.Start(sum.Title, maxTitleLength)
	return sum
}

// Asking returns what a surface asks, as one line of plain text.
func (f Surface) Asking() string {
	if lead := f.Root.Asking(f.Target); lead != "" {
		return lead
	}
	if f.Title != f.ID {
		return f.Title
	}
	return cmp.Or(f.Root.Labels(f.Target), f.ID)
}

// heading returns a surface's title, or for a question that was given none, what it asks.
func (f Surface) heading() string {
	if f.Title == f.ID && f.Root.Asks(f.Target) {
		return f.Asking()
	}
	return f.Title
}

// UserSpoke notes that the user has given the agent a prompt of their own.
func (s *Session) UserSpoke() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spokenAt = s.revisions()
	s.wake()
}
