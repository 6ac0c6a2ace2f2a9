package session

import (
	"context"
	"slices"

	"github.com/easel/easel/internal/surface"
)

// Question is what a surface records so that an answer reaches only the question that it was given to.
type Question struct {
	// Waited is set if it was drawn with wait.
	Waited bool `json:"waited,omitempty"`
	// Review is set if it asks for a verdict, and Plan if approving it lets an agent act on its plan.
	Review bool `json:"review,omitempty"`
	Plan   bool `json:"plan,omitempty"`
	// Content stands for the files that it quoted when it was drawn.
	Content string `json:"content,omitempty"`
	// Drawn is the last revision that was a whole new draw.
	Drawn int `json:"drawn,omitempty"`
	// Reworded is the revision in which its text or controls last changed.
	Reworded int `json:"reworded,omitempty"`
	// Asked is the revision since which its latest question has stood. Earlier answers are to something else.
	Asked int `json:"asked,omitempty"`
}

func (f Surface) isQuestion() bool { return f.Target == surface.Inline || f.Waited || f.Review }

// lead returns what a control is an answer to. If no text comes before it, the title is all that the user had.
func (f Surface) lead(key string) []surface.Passage {
	lead := f.Root.Lead(key)
	if len(lead) == 0 && f.Title != f.ID {
		return []surface.Passage{{Text: f.Title, Variant: "subheading"}}
	}
	return lead
}

// Posed returns the revision since which it has asked nothing anew. An update of its moving parts asks nothing.
func (f Surface) Posed() int { return max(f.Drawn, f.Reworded) }

// succeed makes f the revision after old.
func (f *Surface) succeed(old Surface) {
	f.Revision, f.Reworded, f.Asked = old.Revision+1, old.Reworded, old.Asked
	if f.Title != old.Title || f.Review != old.Review || f.Plan != old.Plan || f.Content != old.Content || !f.Root.SameWording(old.Root) {
		f.Reworded = f.Revision
	}
	if f.isQuestion() || old.isQuestion() {
		f.Asked = f.Reworded
	}
}

// answered returns the revision that a click on an earlier one counts for: the present one, if that is still
// the same question.
func (f Surface) answered(seen int) int {
	if seen <= 0 || seen > f.Revision || f.isQuestion() && seen >= f.Asked {
		return f.Revision
	}
	return seen
}

// overtook reports whether the surface has moved on from the question that a message answers, without the
// user knowing.
func (f Surface) overtook(e *entry) bool {
	return e.Source != nil && e.Source.Surface == f.ID && e.Source.Revision < f.Asked && !e.Confirmed
}

// holdAnswers returns the messages that a new revision overtakes, held and not yet saved. One that a script
// sent keeps that reason, which is the graver, until the user releases it.
func (s *Session) holdAnswers(f Surface) []entry {
	return s.hold(ReasonQuestion, func(e *entry) bool { return f.overtook(e) && e.Reason != ReasonScript })
}

// abandoned reports whether a script drew a surface and waited, but never had an answer. A click that came too
// late for it is no answer to the next script, though that asks in the same words.
func (s *Session) abandoned(d *drawing) bool {
	return d.Audience == Shell && d.Waited && !slices.ContainsFunc(s.timeline.entries, func(e *entry) bool {
		return e.surface() == d.ID && e.Source.Revision >= d.Drawn && (e.State == Delivered || e.Sending)
	})
}

// outdated reports whether a message comes from a surface that has changed since the user saw it. The
// moving parts of a question are no change.
func (s *Session) outdated(e *entry) bool {
	f := s.latest(e.surface())
	if f.isQuestion() {
		return e.Source.Revision < f.Asked
	}
	return e.Source != nil && e.Source.Revision < f.Revision
}

// Answers returns the latest message of each form and button of a surface since that last asked, oldest first.
func (s *Session) Answers(f Surface) (answers []Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := map[string]bool{}
	for _, e := range slices.Backward(s.timeline.entries) {
		stands := e.surface() == f.ID && e.Source.Revision >= f.Posed() && e.State != Withdrawn
		if stands && (e.Origin == "form" || e.Origin == "button") && !taken[e.Source.Key] {
			answers, taken[e.Source.Key] = append(answers, e.Entry), true
		}
	}
	slices.Reverse(answers)
	return answers
}

// Revisions returns the revision of each open surface, as a mark for [Session.AwaitAnswers].
func (s *Session) Revisions() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.revisions()
}

func (s *Session) revisions() map[string]int {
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
	answered := s.answeredRevisions()
	for id, d := range s.surfaces {
		if d.Audience == Agent && d.Posed() > max(mark[id], answered[id]) && (d.Review || d.Root.Asks(d.Target)) {
			return true
		}
	}
	return false
}

// answeredRevisions returns the latest revision of each surface that has an answer which stands.
func (s *Session) answeredRevisions() map[string]int {
	answered := map[string]int{}
	for _, e := range s.timeline.entries {
		if e.Source != nil && (e.State == Waiting || e.State == Delivered) {
			answered[e.Source.Surface] = max(answered[e.Source.Surface], e.Source.Revision)
		}
	}
	return answered
}
