package diff

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/patch"
)

// A Reading is one version of a diff as one reader may see it.
type Reading struct {
	*diff
	service     *Service
	origin      origin
	ignoreSpace bool
	// revealed has the paths of the private files that the reader sees.
	revealed []string
}

func (r Reading) withheld(f *file) bool { return f.private && !slices.Contains(r.revealed, f.Path) }

// hunks returns what the reader sees of a file. All lines come through here.
func (r Reading) hunks(f *file) []patch.Hunk {
	switch {
	case r.withheld(f):
		return nil
	case r.ignoreSpace:
		return f.spaceless.Hunks
	}
	return f.Hunks
}

func (r Reading) file(i int) (*file, error) {
	if i < 0 || i >= len(r.files) {
		return nil, fault.New(fault.InvalidArgument, "This diff has no file %d.", i)
	}
	f := r.files[i]
	if r.withheld(f) {
		return nil, fault.New(files.CodeFileNotAllowed, "%s is private.", display(f.Path))
	}
	return f, nil
}

// Reveal lets the owner's pages see a private file, in this version and in later ones.
func (r Reading) Reveal(i int) error {
	_, err := r.file(i)
	if err != nil && fault.From(err).Code == files.CodeFileNotAllowed {
		r.service.cache.reveal(r.origin, r.files[i].Path)
		return nil
	}
	return err
}

// Summary lists the files and their hunks.
func (r Reading) Summary() Summary {
	s := Summary{Version: r.version, About: r.about, Files: make([]File, len(r.files)), Notes: r.notes}
	if len(r.revealed) > 0 {
		s.Version += fmt.Sprint("+", len(r.revealed))
	}
	for i, f := range r.files {
		s.Files[i] = r.describe(f)
		s.Added, s.Removed = s.Added+s.Files[i].Added, s.Removed+s.Files[i].Removed
		s.CanIgnoreSpace = s.CanIgnoreSpace || f.spaceless != f.File && !r.withheld(f)
	}
	return s
}

func (r Reading) describe(f *file) File {
	out := File{Path: display(f.Path), OldPath: display(f.OldPath), Status: f.Status, Private: r.withheld(f), Hunks: []Hunk{}}
	out.Digest, out.Repeat, out.Compared = f.digest, f.repeat, f.compared
	if f.OldMode != f.NewMode && f.OldMode+f.NewMode != plainMode {
		out.OldMode, out.NewMode = f.OldMode, f.NewMode
	}
	if out.Private {
		return out
	}
	out.Binary, out.Image, out.Folded, out.Notes, out.NewLines = f.Binary, r.isImage(f), f.folded, f.Notes, f.newLines
	for _, h := range r.hunks(f) {
		out.Added, out.Removed = out.Added+h.Count(patch.Plus), out.Removed+h.Count(patch.Minus)
		heading, _ := shown(h.Heading)
		out.Hunks = append(out.Hunks, Hunk{h.OldStart, h.NewStart, h.Unnumbered, heading, h.Runs()})
	}
	if len(out.Hunks) == 0 && len(f.Hunks) > 0 {
		out.Notes, out.NewLines = append(slices.Clip(out.Notes), "Only white space has changed."), 0
	}
	return out
}

// display returns a path as it is, or in quotes if it has bytes that would not show or would reorder it.
func display(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(c rune) bool { return unicode.In(c, unicode.Cc, unicode.Bidi_Control) }) {
		parts := strings.Split(name, "/")
		for i, part := range parts {
			if quoted := strconv.QuoteToGraphic(part); quoted != `"`+part+`"` {
				parts[i] = quoted
			}
		}
		return strings.Join(parts, "/")
	}
	return name
}

func (r Reading) isImage(f *file) bool {
	return r.repo != nil && f.Binary &&
		slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico"}, strings.ToLower(path.Ext(f.Path)))
}

// Image returns the "old" or the "new" side of a picture, or nil if it has no such side.
func (r Reading) Image(ctx context.Context, i int, side string) (*files.Image, error) {
	f, err := r.file(i)
	if err != nil {
		return nil, err
	}
	id, absent := f.NewID, f.Status == patch.Deleted
	if side == "old" {
		id, absent = f.OldID, f.Status == patch.Added
	}
	if absent || !r.isImage(f) {
		return nil, nil
	}
	var content []byte
	switch {
	case side == "old" || !r.inWorkTree:
		err = r.repo.Blobs(ctx, []string{id}, files.MaxImageBytes, func(_ int, blob []byte) { content = slices.Clone(blob) })
	case !f.private:
		return r.service.folders.ReadImage(r.repo.Path(f.Path), "")
	default:
		content, _, err = r.repo.ReadFile(f.Path, files.MaxImageBytes)
	}
	if err != nil {
		return nil, fault.New(files.CodeFileUnreadable, "%s cannot be shown: %v.", display(f.Path), err)
	}
	return files.ImageOf(f.Path, content, id)
}
