// Package verdict puts something up for review on behalf of a command, a hook or a permission request, and waits for
// the user's one answer.
//
// That answer is to the very drawing that was put up: no tool can change it meanwhile, no other wait can take the
// answer, and no earlier one counts. However the wait ends, the user's comments are kept.
package verdict

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

// A Service asks for verdicts in one session. It is safe for concurrent use.
type Service struct {
	Turn  *turn.Dispatcher
	Tools *tools.Service
	// Summon serves the page, and brings its owner to it.
	Summon func() error
	// Listed reports whether a tab that shows another session has this one in its list.
	Listed func() bool
}

// A Verdict is the user's answer.
type Verdict struct {
	Kind review.Verdict `json:"kind"`
	// Message is the review, as an agent reads it.
	Message string `json:"message"`
	// Commented is set if it has comments or a note.
	Commented bool `json:"commented,omitempty"`
	// Stale is set if the files had changed since the user saw them.
	Stale bool `json:"stale,omitempty"`
}

// Approves reports whether the verdict is an approval.
func (v Verdict) Approves() bool { return v.Kind == review.Approve }

// A Subject is one component to review.
type Subject struct {
	// Surface is the same for every round.
	Surface, Title string
	// Component has the fields that render_ui takes.
	Component jsonx.Object
}

// Prepare checks a subject, and returns its drawing with the reports on the files that it names.
func (s *Service) Prepare(ctx context.Context, subject Subject) (*surface.Draw, tools.Findings, error) {
	return s.Tools.Prepare(ctx, jsonx.Marshal(jsonx.Object{}.
		With("surface_id", subject.Surface).With("title", subject.Title).With("target", surface.Canvas).With("review", true).
		With("component", subject.Component)))
}

// A Question is a surface that waits for its verdict.
type Question struct {
	service *Service
	drawn   session.Surface
	// answered is set once a verdict has been taken.
	answered bool
}

// Ask shows a drawing as the next round of its surface. The caller must call [Question.Close].
func (s *Service) Ask(draw *surface.Draw) (*Question, error) {
	drawn, err := s.Turn.Session.Draw(session.Submitter, draw)
	if err != nil {
		return nil, err
	}
	q := &Question{service: s, drawn: drawn}
	if err := errors.Join(q.takeBackHeld(), s.Summon()); err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

// Surface returns the id of the question's surface.
func (q *Question) Surface() string { return q.drawn.ID }

// Await gives the verdict to use, which reports what became of it. It fails if ctx ends first, or the surface is closed
// or replaced.
func (q *Question) Await(ctx context.Context, use func(Verdict) session.Outcome) error {
	// With a budget of one byte, only one message comes.
	wait := session.Wait{Audience: session.Submitter, Surface: q.drawn.ID, Revision: q.drawn.Revision, Budget: 1}
	delivery, err := q.service.Turn.Next(ctx, wait)
	if err != nil {
		return err
	}
	defer delivery.Done(turn.NotSent) // unless it was
	v, err := q.read(delivery.Messages[0])
	if err == nil {
		q.answered = true
		delivery.Done(use(v))
	}
	return err
}

func (q *Question) read(m session.Message) (Verdict, error) {
	var b review.Batch
	if err := json.Unmarshal([]byte(strings.TrimPrefix(m.Body, review.Headline)), &b); err != nil || m.Origin != session.OriginReview {
		return Verdict{}, fmt.Errorf("the page sent %.80q, which is no review", m.Body)
	}
	if q.drawn.Plan && b.Verdict == review.Approve && (!m.Approval || m.Source.Revision != q.drawn.Revision) {
		return Verdict{}, errors.New("the approval was not of the plan as it stands")
	}
	return Verdict{Kind: b.Verdict, Message: m.Text, Commented: b.Note != "" || len(b.Comments) > 0, Stale: b.Stale}, nil
}

// Close ends the question, and returns when the open tabs know of that. Anything but a plan goes on asking if it
// has had no answer, since its command may just be run again.
func (q *Question) Close() error {
	if !q.answered && !q.drawn.Plan {
		return nil
	}
	s := q.service.Turn.Session
	f, ended, err := s.EndReview(q.drawn)
	if !ended {
		return err
	}
	err = q.takeBackHeld()
	s.AwaitPaint(context.Background(), f)
	return err
}

// takeBackHeld makes drafts again of the reviews that came when nobody was waiting for them.
func (q *Question) takeBackHeld() (err error) {
	for _, m := range q.service.Turn.Session.Timeline() {
		if m.State == session.Held && m.Audience == session.Submitter && m.Source.Surface == q.drawn.ID {
			err = errors.Join(err, q.service.Tools.Reviews.Withdraw(m.Seq))
		}
	}
	return err
}
