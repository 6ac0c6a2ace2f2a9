package review

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

// A Submission sends a surface's drafts as one message.
type Submission struct {
	View
	Verdict Verdict `json:"verdict"`
	Note    string  `json:"note,omitempty"`
	// Include has the ids of the drafts that are apart, and are to go too.
	Include []string `json:"include,omitempty"`
}

// Send makes one message of a surface's drafts, and a round of what the user saw. It takes effect once for each request id.
func (s *Service) Send(ctx context.Context, request string, sub Submission) error {
	if s.Session.Seen(request) {
		return nil
	}
	shown := s.scene(ctx, sub.View)
	if err := sub.check(shown.drawn); err != nil {
		return err
	}
	now, stale := shown.latest()
	if ctx.Err() != nil { // what could not be read would pass for changed
		return ctx.Err()
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.current(sub.Surface)
	next, err := s.successor(old)
	if err != nil {
		return err
	}
	b := Batch{Verdict: sub.Verdict, Note: strings.TrimSpace(sub.Note), Comments: old.drafts(shown, now, sub.Include), Stale: stale}
	if b.Verdict == Comments && b.Note == "" && len(b.Comments) == 0 {
		return fault.New(fault.InvalidArgument, "There is nothing to send. Add a comment or a note first.")
	}
	if b.Verdict == Comments {
		b.Hint = commentHint
	}
	for _, d := range shown.docs {
		b.Hidden = append(b.Hidden, d.copy.Hidden...)
	}
	err = s.Session.SendReview(request, session.Review{
		Message: b.message(sub.Surface, shown.Revision), Surface: sub.Surface, Revision: shown.Revision, Checked: shown.drawn.Revision,
		Approval: shown.drawn.Plan && b.Verdict == Approve && !stale,
		Records: func(seq int64) []store.Record {
			next.send(b, seq, shown)
			return next.recordsSince(old)
		},
	})
	if err == nil && next.Batches > old.Batches {
		s.apply(old, next)
	}
	return err
}

func (sub Submission) check(f session.Surface) error {
	switch {
	case len(sub.Note) > MaxTextBytes:
		return tooLong("A note")
	case !slices.Contains([]Verdict{Approve, Changes, Comments}, sub.Verdict):
		return fault.New(fault.InvalidArgument, "The verdict must be approve, changes or comment, not %q.", sub.Verdict)
	case sub.Verdict != Comments && !f.Review:
		return fault.New(surface.CodeControlChanged, "This no longer asks for a verdict, so nothing was sent. Your comments are kept.")
	case sub.Verdict == Approve && f.Plan && !sub.Owner:
		return session.ErrNotOwner
	}
	return nil
}

// drafts returns those that the user saw in the batch, placed in the files as they are now.
func (r *review) drafts(shown, now *scene, include []string) []Sent {
	sent := []Sent{}
	for _, t := range now.locate(r, func(t *thread) bool { return slices.ContainsFunc(t.Comments, Comment.isDraft) }) {
		apart := shown.standing(r, t.thread).Apart
		for _, c := range t.Comments {
			if !c.isDraft() || slices.Contains(apart, c.ID) && !slices.Contains(include, c.ID) {
				continue
			}
			out := Sent{ID: c.ID, Location: t.location(), Body: c.Body}
			if c.ID != t.ID {
				out.ReplyTo = t.ID
			}
			sent = append(sent, out)
		}
	}
	return sent
}

// send records that a batch is the message with a seq.
func (r *review) send(b Batch, seq int64, shown *scene) {
	for _, c := range b.Comments {
		i, j, _ := r.find(c.ID)
		t := r.edit(i)
		t.Comments[j].Seq, t.Addressed = seq, false
	}
	r.Note, r.Batches = "", r.Batches+1
	if shown.nodes != nil {
		r.addRound(&round{
			Round: Round{r.Batches, b.Verdict, time.Now().UnixMilli(), seq, shown.Revision}, Surface: r.Surface, Note: b.Note,
		}, shown)
	} else if b.Note != "" {
		r.ClosedNotes = latest(slices.Concat(r.ClosedNotes, []sentNote{{seq, b.Note}}), keptRounds)
	}
}

// Withdraw is [session.Session.Withdraw]. If the message is a batch, its comments and note are drafts again.
func (s *Service) Withdraw(seq int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, old := range s.reviews {
		next, err := s.successor(old)
		if err != nil || !next.takeBack(seq) {
			continue
		}
		if err := s.Session.Withdraw(seq, next.recordsSince(old)...); err != nil {
			return err
		}
		s.apply(old, next)
		return nil
	}
	return s.Session.Withdraw(seq)
}

// takeBack undoes [review.send], and reports whether the message was this review's.
func (r *review) takeBack(seq int64) (found bool) {
	for i, t := range r.threads {
		for j, c := range t.Comments {
			if c.Seq == seq && seq > 0 {
				r.edit(i).Comments[j].Seq, found = 0, true
			}
		}
	}
	if i := slices.IndexFunc(r.rounds, func(r *round) bool { return r.Seq == seq }); i >= 0 {
		r.restoreNote(r.rounds[i].Note)
		r.rounds, found = slices.Delete(r.rounds, i, i+1), true
	}
	if i := slices.IndexFunc(r.ClosedNotes, func(n sentNote) bool { return n.Seq == seq }); i >= 0 {
		r.restoreNote(r.ClosedNotes[i].Text)
		r.ClosedNotes, found = slices.Concat(r.ClosedNotes[:i], r.ClosedNotes[i+1:]), true
	}
	return found
}

// restoreNote puts a withdrawn note before the one that has been typed since.
func (r *review) restoreNote(text string) { r.Note = strings.TrimSpace(text + "\n\n" + r.Note) }
