package page

import (
	"context"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/surface"
)

type (
	commentRef struct {
		Surface string `json:"surface"`
		Comment string `json:"comment"`
	}
	commentEdit struct {
		commentRef
		review.Body
	}
	resolution struct {
		commentRef
		Resolved bool `json:"resolved"`
	}
	reviewNote struct {
		Surface string `json:"surface"`
		Note    string `json:"note"`
	}
	viewedMark struct {
		Surface string `json:"surface"`
		review.Viewed
		Checked bool `json:"checked"`
	}
	comparison struct {
		review.View
		// Since is the number of the round that the page compares with.
		Since int `json:"since,omitempty"`
	}
	earlierQuery struct {
		surface.Ref
		document.Shown
		Round int `json:"round"`
	}
)

// reviewRequests are about comments. Those that change something take effect in order, and may be repeated.
func reviewRequests() map[string]handler {
	return map[string]handler{
		"comment": command(func(ctx context.Context, r request, p review.Draft) error {
			p.Owner = r.role == Owner
			return r.Reviews.Add(ctx, r.ID, p)
		}).inOrder(),
		"review_send": command(func(ctx context.Context, r request, p review.Submission) error {
			p.Owner = r.role == Owner
			return r.Reviews.Send(ctx, r.ID, p)
		}).inOrder(),
		"comment_edit":    ordered(func(r request, p commentEdit) error { return r.Reviews.Edit(p.Surface, p.Comment, p.Body) }),
		"comment_delete":  ordered(func(r request, p commentRef) error { return r.Reviews.Delete(p.Surface, p.Comment) }),
		"comment_resolve": ordered(func(r request, p resolution) error { return r.Reviews.Resolve(p.Surface, p.Comment, p.Resolved) }),
		"review_note":     ordered(func(r request, p reviewNote) error { return r.Reviews.SetNote(p.Surface, p.Note) }),
		"review_viewed":   ordered(func(r request, p viewedMark) error { return r.Reviews.SetViewed(p.Surface, p.Viewed, p.Checked) }),
		"review_standings": query(func(ctx context.Context, r request, p comparison) (map[string]review.Standing, error) {
			p.Owner = r.role == Owner
			return r.Reviews.Standings(ctx, p.View, p.Since), nil
		}),
		"review_changed": query(func(ctx context.Context, r request, p comparison) (review.Changed, error) {
			p.Owner = r.role == Owner
			return r.Reviews.Changed(ctx, p.View, p.Since)
		}),
		"review_earlier": query(func(ctx context.Context, r request, p earlierQuery) (review.Earlier, error) {
			return r.Reviews.Earlier(ctx, document.View{Ref: p.Ref, Shown: p.Shown}, p.Round)
		}),
	}
}
