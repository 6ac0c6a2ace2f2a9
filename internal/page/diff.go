package page

import (
	"context"

	"github.com/easel/easel/internal/diff"
	"github.com/easel/easel/internal/files"
)

type (
	diffSpans struct {
		diff.Held
		// Spans may have 5,000 lines in all.
		Spans []diff.Span `json:"spans"`
	}
	diffContext struct {
		diff.Held
		File int `json:"file"`
		// NewStart is a line's number on the new side, from 1.
		NewStart int `json:"newStart"`
		// Count is 5,000 at most.
		Count int `json:"count"`
	}
	diffSearch struct {
		diff.Held
		Text      string `json:"text"`
		MatchCase bool   `json:"matchCase,omitempty"`
	}
	diffImage struct {
		diff.Held
		File int    `json:"file"`
		Side string `json:"side" ts:"'old' | 'new'"`
	}
	diffFile struct {
		diff.Held
		File int `json:"file"`
	}
)

func diffRequests() map[string]handler {
	return map[string]handler{
		"diff": query(func(ctx context.Context, r request, p diff.View) (diff.Summary, error) {
			return r.Diffs.Summary(ctx, p, r.role == Owner)
		}),
		"diff_at":    onDiff(func(_ context.Context, d diff.Reading, _ diff.Held) (diff.Summary, error) { return d.Summary(), nil }),
		"diff_lines": onDiff(func(_ context.Context, d diff.Reading, p diffSpans) ([][]diff.Line, error) { return d.Lines(p.Spans) }),
		"diff_context": onDiff(func(ctx context.Context, d diff.Reading, p diffContext) ([]diff.Line, error) {
			return d.Context(ctx, p.File, p.NewStart, p.Count)
		}),
		"diff_find": onDiff(func(_ context.Context, d diff.Reading, p diffSearch) (diff.Found, error) {
			return d.Find(p.Text, p.MatchCase)
		}),
		"diff_image": onDiff(func(ctx context.Context, d diff.Reading, p diffImage) (*files.Image, error) {
			return d.Image(ctx, p.File, p.Side)
		}),
		"diff_reveal": command(func(ctx context.Context, r request, p diffFile) error {
			d, err := r.Diffs.Open(ctx, p.Held, true)
			if err != nil {
				return err
			}
			return d.Reveal(p.File)
		}).forOwner(),
	}
}

// onDiff makes a handler that reads the version of a diff that the page has, as far as the page may see it.
func onDiff[Params interface{ Of() diff.Held }, Result any](run func(context.Context, diff.Reading, Params) (Result, error)) handler {
	return query(func(ctx context.Context, r request, p Params) (none Result, err error) {
		d, err := r.Diffs.Open(ctx, p.Of(), r.role == Owner)
		if err != nil {
			return none, err
		}
		return run(ctx, d, p)
	})
}
