package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/patch"
	"github.com/easel/easel/internal/surface"
)

const (
	// leastLikeness is how much of its text a new file must share with one that has left the diff, to be that one renamed.
	leastLikeness = 0.5
	// maxLikenesses bounds the pairs of texts that are compared for that.
	maxLikenesses = 400
)

// A comparison is the diff from what was reviewed to a later version.
type comparison struct {
	reviewed []document.Part
	diff     *diff
}

// viewed returns a diff, or what has changed in it since a round if the view asks for that. Both have the same version,
// and the same lines on their new sides.
func (s *Service) viewed(ctx context.Context, d *diff, v View) (*diff, error) {
	if v.Since == 0 {
		return d, nil
	}
	reviewed, err := s.Reviewed(surface.Ref{Surface: v.Surface, Key: v.Key}, v.Since)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	last := d.since
	d.mu.Unlock()
	// Surfaces share a diff and count their rounds apart, so a round's number does not tell which one this is.
	if last != nil && slices.EqualFunc(last.reviewed, reviewed, samePart) {
		return last.diff, nil
	}
	now, err := d.parts(ctx)
	if err != nil {
		return nil, err
	}
	changes := d.changesSince(editsOf(reviewed), editsOf(now))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.since = &comparison{reviewed, changes}
	return changes, nil
}

func samePart(a, b document.Part) bool {
	return a.Name == b.Name && a.OldPath == b.OldPath && a.Digest == b.Digest
}

// An edit is the sides of one file of a diff. A side that the file lacks has no digest.
type edit struct{ old, now document.Part }

func (e *edit) part() document.Part {
	if e.now.Digest == "" {
		return e.old
	}
	return e.now
}

// origin is the file's path before the diff.
func (e *edit) origin() string { return cmp.Or(e.part().OldPath, e.part().Path) }

// editsOf pairs the sides of each file, in the diff's order.
func editsOf(parts []document.Part) (edits []*edit) {
	for i, p := range parts {
		if p.Side == "old" {
			edits = append(edits, &edit{old: p})
		} else if i > 0 && parts[i-1].Name == (document.Name{Path: p.Path, Side: "old", Repeat: p.Repeat}) {
			edits[len(edits)-1].now = p
		} else {
			edits = append(edits, &edit{now: p})
		}
	}
	return edits
}

// pair returns the reviewed edit that each current one continues, or nil, and the reviewed edits that none does.
func pair(reviewed, current []*edit) (earlier, left []*edit) {
	earlier, left = make([]*edit, len(current)), slices.Clone(reviewed)
	for _, name := range []func(*edit) document.Name{
		func(e *edit) document.Name { return document.Name{Path: e.part().Path, Repeat: e.part().Repeat} },
		func(e *edit) document.Name { return document.Name{Path: e.origin(), Repeat: e.part().Repeat} },
	} {
		free := map[document.Name]int{}
		for i, e := range left {
			free[name(e)] = i
		}
		for i, e := range current {
			if at, ok := free[name(e)]; ok && earlier[i] == nil {
				earlier[i], left[at] = left[at], nil
			}
		}
		left = slices.DeleteFunc(left, func(e *edit) bool { return e == nil })
	}

	// Git cannot tell that a file was renamed if it is new under both names.
	isNewText := func(e *edit) bool { return e.old.Digest == "" && !e.now.Opaque }
	compared := 0
	for _, alike := range []func(a, b document.Part) bool{
		func(a, b document.Part) bool { return a.Digest == b.Digest },
		func(a, b document.Part) bool {
			compared++
			return compared <= maxLikenesses && anchor.Likeness(a.Text.Body, b.Text.Body) >= leastLikeness
		},
	} {
		for i, e := range current {
			if earlier[i] != nil || !isNewText(e) {
				continue
			}
			if at := slices.IndexFunc(left, func(was *edit) bool { return isNewText(was) && alike(was.now, e.now) }); at >= 0 {
				earlier[i] = left[at]
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	return earlier, left
}

// changesSince compares each file as it was reviewed with what it is now.
func (d *diff) changesSince(reviewed, current []*edit) *diff {
	changes := &diff{about: "changes since your review", repo: d.repo, inWorkTree: d.inWorkTree, version: d.version}
	earlier, left := pair(reviewed, current)
	for i, f := range d.files {
		if changed := f.since(earlier[i], current[i]); changed != nil {
			changes.files = append(changes.files, changed)
		}
	}
	for _, e := range left {
		p := e.part()
		gone := &patch.File{Path: p.Path, Status: patch.Modified, Notes: []string{
			"This file is no longer in the diff: its changes were undone, committed or left out.",
		}}
		at := slices.IndexFunc(changes.files, func(f *file) bool { return f.Path > p.Path })
		if at < 0 {
			at = len(changes.files)
		}
		changes.files = slices.Insert(changes.files, at, &file{File: gone, spaceless: gone, digest: p.Digest, repeat: p.Repeat})
	}
	return changes
}

// since returns how a file has changed since it was reviewed, or nil if it has not. What was not reviewed is all new.
func (f *file) since(reviewed, current *edit) *file {
	changed := *f
	if reviewed == nil {
		return &changed
	}
	old, now := reviewed.now, current.now
	if old.Digest == now.Digest && old.Path == now.Path {
		return nil
	}
	// Of a patch's file only some lines may be known, and those that came into view would pass for added.
	whole := f.newLines > 0 || f.Status == patch.Added || f.Status == patch.Deleted
	if old.Opaque || now.Opaque || !whole || len(old.Text.Jumps)+len(now.Text.Jumps) > 0 {
		noted, spaceless := *f.File, *f.spaceless
		noted.Notes = append(slices.Clip(f.Notes),
			"This file has changed since your review. It cannot be compared with what you saw, so this is its whole change.")
		if changed.File, changed.spaceless = &noted, &spaceless; f.spaceless == f.File {
			changed.spaceless = &noted
		}
		return &changed
	}

	changed.File = &patch.File{Path: f.Path, Status: patch.Modified, Hunks: patch.Compare(old.Text.Body, now.Text.Body)}
	changed.spaceless, changed.compared, changed.oldText, changed.newLines = changed.WithoutSpace(), true, old.Text.Body, 0
	switch {
	case old.Digest == "":
		changed.Status = patch.Added
	case now.Digest == "":
		changed.Status = patch.Deleted
	case len(changed.Hunks) > 0:
		changed.measure([]byte(changed.oldText))
	}
	if old.Digest != "" && old.Path != current.part().Path {
		if changed.OldPath = old.Path; changed.Status == patch.Modified {
			changed.Status = patch.Renamed
		}
	}
	return &changed
}
