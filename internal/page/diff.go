package page

import (
	"context"
	"errors"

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
	no := errors.ErrUnsupported
	return map[string]handler{
		"diff":         query(func(context.Context, request, diff.View) (diff.Summary, error) { return diff.Summary{}, no }),
		"diff_lines":   query(func(context.Context, request, diffSpans) ([][]diff.Line, error) { return nil, no }),
		"diff_context": query(func(context.Context, request, diffContext) ([]diff.Line, error) { return nil, no }),
		"diff_find":    query(func(context.Context, request, diffSearch) (diff.Found, error) { return diff.Found{}, no }),
		"diff_image":   query(func(context.Context, request, diffImage) (*files.Image, error) { return nil, no }),
		"diff_reveal":  command(func(context.Context, request, diffFile) error { return no }).forOwner(),
	}
}
