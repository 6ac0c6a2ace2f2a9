// Package document joins the components whose content the server reads, such as a diff from git, to the
// calls that draw them and to exports. Each type has a [Reader] in a package of its own.
package document

import (
	"context"

	"github.com/easel/easel/internal/surface"
)

// A Reader reads the content of one type of component.
type Reader interface {
	// Check reads what a component names, before it is drawn and has a key. It returns the entry for the
	// result's "sources", or nil if the component names nothing. An error refuses the call.
	Check(context.Context, *surface.Node) (report any, err error)
	// Export returns what an exported file needs in order to show a component, in about room bytes at most.
	Export(ctx context.Context, ref surface.Ref, n *surface.Node, room int) (Exported, error)
}

// Versioned is a report on content that is more than the one file that its component names, if that.
type Versioned interface {
	// Version differs when the content does, which makes another question of the surface.
	Version() string
}

// Exported is a component's content in an export.
type Exported struct {
	// Content is what the page answers the component's requests from. It is nil if there are none.
	Content any
	// Assets are those that the content needs, beside the component's own.
	Assets []surface.Asset
}

// Readers has the reader of each type that has one.
type Readers map[string]Reader

// Check checks the components that a tree has anew, and returns their reports. What it had before is left
// out, so that a file which is gone blocks no update.
func (rs Readers) Check(ctx context.Context, before, after surface.Tree) (reports []any, err error) {
	for _, n := range after.Since(before) {
		if r := rs[n.Type()]; r != nil {
			report, err := r.Check(ctx, n)
			if err != nil {
				return nil, err
			}
			if report != nil {
				reports = append(reports, report)
			}
		}
	}
	return reports, nil
}
