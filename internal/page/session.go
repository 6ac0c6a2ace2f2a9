package page

import (
	"context"
	"encoding/json"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// Act is what the user did to a control. It is refused with "control_changed" unless the surface still has
// this key with this sig.
type Act struct {
	surface.Act
	Drawn
}

// Drawn names one revision of a surface, as the page has drawn it.
type Drawn struct {
	Surface  string `json:"surface"`
	Revision int    `json:"revision"`
}

// A Problem is a script error, a blocked load or a component that could not be drawn, worded for the agent.
type Problem struct {
	Drawn
	Text string `json:"text"`
}

// A Draft is what the user has entered in a field and not sent. With no value, there is nothing.
type Draft struct {
	surface.Ref
	Field string          `json:"field"`
	Value json.RawMessage `json:"value,omitempty"`
}

type (
	text struct {
		Text string `json:"text"`
	}
	entryRef struct {
		Seq int64 `json:"seq"`
	}
	heldRef struct {
		entryRef
		// Reason is the one that the user was shown.
		Reason session.Reason `json:"reason,omitempty"`
	}
	surfaceID struct {
		Surface string `json:"surface"`
	}
)

// sessionRequests are about messages and surfaces. One that adds a message takes effect once however often its
// id arrives, even across restarts, so the page repeats it until it has a reply.
func sessionRequests() map[string]handler {
	return map[string]handler{
		"act":          ordered(request.act).readingRows(),
		"say":          ordered(func(r request, p text) error { return r.Host.Say(r.ID, session.Typed{Text: p.Text}) }),
		"resend":       ordered(func(r request, p entryRef) error { return r.Session.Resend(r.ID, p.Seq) }),
		"release":      ordered(func(r request, p heldRef) error { return r.Session.Release(p.Seq, p.Reason) }),
		"withdraw":     ordered(func(r request, p entryRef) error { return r.Reviews.Withdraw(p.Seq) }),
		"close":        ordered(request.dismiss),
		"message_text": query(func(_ context.Context, r request, p entryRef) (string, error) { return r.Session.MessageText(p.Seq) }),

		"painted": report(func(r request, p Drawn) { r.page.Painted(p.Surface, p.Revision) }),
		"problem": report(func(r request, p Problem) { r.Session.Problem(p.Surface, p.Revision, p.Text) }),
		"draft": report(func(r request, p Draft) {
			r.Session.NoteDraft(p.Surface, surface.DraftPath{Key: p.Key, Field: p.Field}, p.Value)
		}),
	}
}

func (r request) act(p Act) error {
	if len(p.Edits) > 0 {
		p.Rows = &surface.RowAct{IDs: surface.EditedRows(p.Edits)}
	}
	if rows := p.Rows; rows != nil {
		rows.Rows, rows.Err = r.Tables.Pick(surface.Ref{Surface: p.Surface, Key: p.Key}, rows.IDs)
	}
	p.Uploaded = r.Uploads.Has
	return r.Session.Act(r.ID, p.Surface, p.Revision, p.Act)
}

func (r request) dismiss(p surfaceID) error {
	if err := r.Session.Dismiss(p.Surface); err != nil && fault.From(err).Code != session.CodeSurfaceNotFound {
		return err
	}
	return nil
}
