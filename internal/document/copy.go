package document

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

// ErrVersionGone is the error for a version that has changed on disk, and is no longer kept.
var ErrVersionGone = fault.New("version_gone", "This has changed on disk. Press Refresh.")

// A Copier is a [Reader] that can give the server its own copy of what a page shows.
type Copier interface {
	Copy(context.Context, View) (Copy, error)
}

// Shown says which version of a component's content a page has.
type Shown struct {
	// Version is left out for the latest.
	Version string `json:"version,omitempty"`
	// Trail has the links that the user has followed from a text.
	Trail []string `json:"trail,omitempty"`
}

// A View is a component as one page shows it.
type View struct {
	surface.Ref
	Shown
	// Owner is set if the page sees the private files that were revealed.
	Owner bool
}

// A Copy is one version of a component's content.
type Copy struct {
	Version string
	// Parts must not be changed.
	Parts []Part
	// Hidden has the paths of the private files that the page does not show.
	Hidden []string
}

// A Name tells the parts of a component apart.
type Name struct {
	// Path is the file's. A component's own text has none.
	Path string `json:"path,omitempty"`
	// Side is set in a diff.
	Side string `json:"side,omitempty" ts:"'old' | 'new'"`
	// Repeat counts the earlier files of a diff that have the same path, as in a series of commits.
	Repeat int `json:"repeat,omitempty"`
}

// A Part is one file, or one side of it.
type Part struct {
	Name
	// OldPath is set if a diff renames the file.
	OldPath string `json:"oldPath,omitempty"`
	// Digest changes with the content.
	Digest string `json:"digest"`
	// Opaque is set if it has no text that may be quoted, as a picture or a private file has not.
	Opaque bool `json:"opaque,omitempty"`
	// Unnumbered is set if the numbers of its lines are not those of a file.
	Unnumbered bool        `json:"unnumbered,omitempty"`
	Text       anchor.Text `json:"-"`
}

// NewPart returns the part that has a text.
func NewPart(name Name, text anchor.Text) Part {
	sum := sha256.New()
	_, _ = io.WriteString(sum, text.Body) // a hash never fails
	fmt.Fprint(sum, text.Jumps)
	return Part{Name: name, Digest: fmt.Sprintf("%.12x", sum.Sum(nil)), Text: text}
}
