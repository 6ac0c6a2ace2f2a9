package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/patch"
	"github.com/easel/easel/internal/surface"
)

// A comparison is the diff from a round of review to a later version.
type comparison struct {
	round int
	diff  *diff
}

// viewed returns a diff, or what has changed in it since a round if the view asks for that. Both have the same version,
// and the same lines on their new sides.
func (s *Service) viewed(ctx context.Context, d *diff, v View) (*diff, error) {
	if v.Since == 0 {
		return d, nil
	}
	d.mu.Lock()
	last := d.since
	d.mu.Unlock()
	if last != nil && last.round == v.Since {
		return last.diff, nil
	}
	reviewed, err := s.Reviewed(surface.Ref{Surface: v.Surface, Key: v.Key}, v.Since)
	if err != nil {
		return nil, err
	}
	now, err := d.parts(ctx)
	if err != nil {
		return nil, err
	}
	changes := d.changesSince(editsOf(reviewed), editsOf(now))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.since = &comparison{v.Since, changes}
	return changes, nil
}

// An edit is the sides of one file of a diff. One that the file lacks has no digest.
type edit struct{ old, now document.Part }

func (e edit) part() document.Part {
	if e.now.Digest == "" {
		return e.old
	}
	return e.now
}

// editsOf pairs the sides of each file, in the diff's order.
func editsOf(parts []document.Part) (edits []edit) {
	for _, p := range parts {
		last := len(edits) - 1
		if p.Side == "old" {
			edits = append(edits, edit{old: p})
		} else if last >= 0 && edits[last].old.Path == p.Path && edits[last].old.Repeat == p.Repeat && edits[last].now.Digest == "" {
			edits[last].now = p
		} else {
			edits = append(edits, edit{now: p})
		}
	}
	return edits
}

// changesSince compares each file as it was reviewed with what it is now. A file that only one of the diffs has stands in
// the other as it does on the old side.
func (d *diff) changesSince(reviewed, current []edit) *diff {
	type origin struct {
		path   string
		repeat int
	}
	originOf := func(e edit) origin { return origin{cmp.Or(e.part().OldPath, e.part().Path), e.part().Repeat} }
	earlier := map[origin]edit{}
	for _, e := range reviewed {
		earlier[originOf(e)] = e
	}
	changes := &diff{about: "Changes since your review"}
	for i, e := range current {
		was, known := earlier[originOf(e)]
		delete(earlier, originOf(e))
		if !known {
			was.now = e.old
			was.now.Path = cmp.Or(e.old.OldPath, e.old.Path)
		}
		if f := compareParts(was.now, e.now); f != nil {
			f.private, f.folded, f.Binary = d.files[i].private, d.files[i].folded, d.files[i].Binary
			changes.files = append(changes.files, f)
		} else if !known && len(d.files[i].Hunks) == 0 {
			same := *d.files[i]
			changes.files = append(changes.files, &same)
		}
	}
	for _, e := range reviewed {
		if _, left := earlier[originOf(e)]; left {
			changes.files = append(changes.files, &file{File: &patch.File{Path: e.part().Path, Status: patch.Modified, Notes: []string{
				"This file is no longer in the diff: its changes were undone, committed or left out.",
			}}})
		}
	}
	slices.SortStableFunc(changes.files, func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
	changes.finish()
	changes.version = d.version
	digests := map[string]string{}
	for _, f := range d.files {
		digests[display(f.Path)] = f.digest
	}
	for _, f := range changes.files {
		f.digest = cmp.Or(digests[f.Path], f.digest)
	}
	return changes
}

// compareParts returns nil if nothing has changed.
func compareParts(old, now document.Part) *file {
	f := &file{File: &patch.File{Path: cmp.Or(now.Path, old.Path), Status: patch.Modified}}
	switch {
	case old.Digest == "" && now.Digest == "":
		return nil
	case old.Digest == "":
		f.Status = patch.Added
	case now.Digest == "":
		f.Status = patch.Deleted
	case old.Path != now.Path:
		f.Status, f.OldPath = patch.Renamed, old.Path
	case old.Digest == now.Digest:
		return nil
	}
	if old.Opaque || now.Opaque {
		f.Notes = []string{"It has changed, but its lines cannot be compared. Show all changes to see it."}
		return f
	}
	f.Hunks = patch.Compare(old.Text.Body, now.Text.Body)
	if len(old.Text.Jumps)+len(now.Text.Jumps) > 0 {
		f.Notes = []string{"The patch has only some of this file's lines, and those are what is compared."}
		for i := range f.Hunks {
			f.Hunks[i].Unnumbered = true
		}
	} else if f.Status != patch.Added && f.Status != patch.Deleted {
		f.oldText = old.Text.Body
		f.measure([]byte(f.oldText))
	}
	return f
}
