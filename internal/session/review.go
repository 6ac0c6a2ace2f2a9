package session

import (
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

// OriginReview is the origin of a batch of comments.
const OriginReview = "review"

// ErrNotOwner is the error for what only the owner's link may do.
var ErrNotOwner = fault.New("not_owner",
	"This link can look and click, but not approve. Run `easel open` in the project to get one that can.")

// A Review is the user's comments on a surface, and perhaps a verdict.
type Review struct {
	surface.Message
	Surface string
	// Revision is the one that the user saw, and Checked the one that the message was made from.
	Revision, Checked int
	// Approval is set if it approves an agent's plan.
	Approval bool
	// Records returns what is stored in the same commit, given the message's seq. It must not call the session.
	Records func(seq int64) []store.Record
}

// SendReview is [Session.Act] for a review. That of a closed surface goes to the agent.
func (s *Session) SendReview(request string, r Review) error {
	r.Origin = OriginReview
	return s.enqueue(request, func() (e entry, err error) {
		d := s.surfaces[r.Surface]
		switch {
		case d == nil && r.Checked == 0:
			e = entry{Body: r.Headline, Envelope: r.Envelope, Confirmed: true, Entry: Entry{
				Origin: r.Origin, Summary: r.Summary, Details: r.Details, State: Waiting, Source: &Source{Surface: r.Surface, Revision: r.Revision},
			}}
		case d == nil || d.Reworded > r.Checked && d.isQuestion():
			err = fault.New(surface.CodeControlChanged, "The agent changed this just now, so nothing was sent. Your comments are kept.")
		default:
			e, err = s.answer(d, "", r.Revision, r.Message)
		}
		e.Approval, e.with = r.Approval, r.Records(s.seq+1)
		return e, err
	})
}

// EndReview has a surface that a [Submitter] drew ask for a verdict no more. Further comments on it go to the agent.
// It does nothing, and returns false, if the surface has been replaced or closed since.
func (s *Session) EndReview(drawn Surface) (_ Surface, ended bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.surfaces[drawn.ID]
	if d == nil || d.Revision != drawn.Revision {
		return Surface{}, false, nil
	}
	f := d.Surface
	f.Review, f.Plan, f.Audience, f.Conversation = false, false, Agent, s.conversation
	f.succeed(d.Surface)
	data := f.encode()
	if err := s.saveWith(s.replacing(surfaceKind, f.ID, data), s.holdAnswers(f)); err != nil {
		return Surface{}, false, err
	}
	s.surfaces[f.ID] = &drawing{Surface: f, journal: journal{room: len(data)}, drafts: d.drafts, replacedAt: d.replacedAt}
	s.publish(surfaceDrawn.encode(f.forPage()))
	return f, true, nil
}
