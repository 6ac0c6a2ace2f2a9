package diff

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/git"
	"github.com/easel/easel/internal/patch"
)

// Git's modes.
const (
	plainMode      = "100644"
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

// A glance is a first look at a repository, which tells whether its diff must be read again.
type glance struct {
	stamp      string
	folders    files.Folders
	repo       *git.Repository
	comparison *git.Comparison
	state      git.State
}

func (s *Service) takeGitSlot(ctx context.Context) (release func(), err error) {
	select {
	case s.gitSlots <- struct{}{}:
		return func() { <-s.gitSlots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// look returns a glance that has a stamp, even with an error.
func (s *Service) look(ctx context.Context, o origin) (g glance, err error) {
	defer func() {
		if errors.Is(err, git.ErrTooLarge) {
			err = tooLarge("too many files")
		}
		g.stamp = fmt.Sprintf("%x %v", sha256.Sum256([]byte(g.state.Stamp)), err)
	}()
	g.folders = s.folders.From(o.dir)
	if g.repo, err = git.Open(ctx, g.folders.Base); err != nil {
		return g, err
	}
	if err = g.folders.CheckFolder(g.repo.Root); err != nil {
		return g, err
	}
	if g.comparison, err = g.repo.Compare(ctx, o.git, o.pathList()); err != nil {
		return g, err
	}
	g.state, err = g.comparison.State(ctx)
	return g, err
}

func (g glance) load(ctx context.Context) (*diff, error) {
	if n := len(g.state.Untracked); n > maxFiles {
		return nil, tooLarge(humanize.Comma(int64(n)) + " untracked files, which .gitignore may be missing")
	}
	text, err := g.comparison.Patch(ctx)
	if errors.Is(err, git.ErrTooLarge) {
		return nil, tooLarge(fmt.Sprintf("more than %d MiB", maxBytes>>20))
	} else if err != nil {
		return nil, err
	}
	p, err := parse(text)
	if err != nil {
		return nil, err
	}
	d := fromPatch(p, nil)
	d.about, d.repo, d.inWorkTree = g.comparison.About, g.repo, g.comparison.InWorkTree()
	if g.comparison.Message != "" {
		d.notes = slices.Insert(d.notes, 0, g.comparison.Message)
	}
	if err := g.addUntracked(d, maxBytes-len(text), maxLines-strings.Count(text, "\n")); err != nil {
		return nil, err
	}
	g.markConflicts(d)
	slices.SortStableFunc(d.files, func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
	return d, g.describe(ctx, d)
}

// addUntracked adds the files that git does not know.
func (g glance) addUntracked(d *diff, bytesLeft, linesLeft int) error {
	var untracked []*patch.File
	for _, name := range g.state.Untracked {
		f, size := g.untracked(name)
		if bytesLeft, linesLeft = bytesLeft-size, linesLeft-f.Count(patch.Plus); bytesLeft < 0 || linesLeft < 0 {
			return tooLarge("too much in untracked files, such as " + display(name))
		}
		untracked = append(untracked, f)
	}
	for _, f := range joinMoved(d.files, untracked) {
		d.files = append(d.files, &file{File: f})
	}
	return nil
}

// untracked reads a file as git would if it were added, and returns how many bytes of it are kept.
func (g glance) untracked(name string) (f *patch.File, size int) {
	const sniffed = 8000 // as far as git looks for a NUL
	f = &patch.File{Path: strings.TrimSuffix(name, "/"), Status: patch.Added, NewMode: plainMode}
	if f.Path != name {
		f.Notes = []string{"This folder is a repository of its own, and its files are not shown."}
		return f, 0
	}
	content, info, err := g.repo.ReadFile(name, sniffed)
	if f.Binary = bytes.Contains(content, []byte{0}); err == nil && !f.Binary && info.Size() > sniffed && info.Size() <= git.MaxFileBytes {
		content, info, err = g.repo.ReadFile(name, git.MaxFileBytes+1)
	}
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		f.Notes = []string{fmt.Sprintf("It cannot be read: %v.", err)}
		return f, 0
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		f.NewMode = linkMode
	} else if info.Mode()&0o100 != 0 {
		f.NewMode = executableMode
	}
	switch {
	case f.Binary:
		f.NewID = fmt.Sprint(info.Size(), info.ModTime().UnixNano()) // so that a new picture is a new version
	case info.Size() > git.MaxFileBytes:
		f.Notes = []string{fmt.Sprintf("At %s it is too large to show.", humanize.IBytes(uint64(info.Size())))}
	default:
		f.Hunks, size = patch.Whole(string(content)), len(content)
	}
	return f, size
}

func (g glance) markConflicts(d *diff) {
	for _, name := range g.state.Conflicted {
		if i := slices.IndexFunc(d.files, func(f *file) bool { return f.Path == name }); i >= 0 {
			d.files[i].Status = patch.Conflicted
		} else {
			d.files = append(d.files, &file{File: &patch.File{Path: name, Status: patch.Conflicted}})
		}
	}
}

// describe adds what the repository knows about the files beyond their changes.
func (g glance) describe(ctx context.Context, d *diff) error {
	origins, err := g.comparison.Origins(ctx)
	if err != nil {
		return err
	}
	var paths []string
	for _, f := range d.files {
		paths = append(paths, f.Path)
		f.private = slices.ContainsFunc([]string{f.Path, f.OldPath, origins[f.Path]}, func(name string) bool {
			return name != "" && g.folders.IsPrivate(g.repo.Path(name))
		})
	}
	attributes, err := g.repo.Attributes(ctx, paths, "linguist-generated", "filter", "diff", "binary")
	if err != nil {
		return err
	}
	g.recoverText(ctx, d, attributes)
	var edited []*file
	var oldIDs []string
	for _, f := range d.files {
		if len(f.Hunks) > 0 && strings.Trim(f.OldID, "0") != "" && f.Status != patch.Deleted && f.OldMode != submoduleMode {
			edited, oldIDs = append(edited, f), append(oldIDs, f.OldID)
		}
	}
	// A file that this does not reach only cannot unfold.
	_ = g.repo.Blobs(ctx, oldIDs, maxBytes, func(i int, content []byte) { edited[i].measure(content) })
	for _, f := range d.files {
		f.fold(attributes[f.Path]["linguist-generated"])
		if filter := attributes[f.Path]["filter"]; filter != "" && filter != "unset" {
			f.Notes = append(f.Notes, fmt.Sprintf("Git stores it through the filter %q, which Easel does not run.", filter))
		}
	}
	return ctx.Err()
}

// recoverText shows the text that the attribute -diff makes git call binary, as is common for lock files.
func (g glance) recoverText(ctx context.Context, d *diff, attributes map[string]map[string]string) {
	const most = 50
	var hidden []*file
	var paths []string
	for _, f := range d.files {
		if a := attributes[f.Path]; f.Binary && a["diff"] == "unset" && a["binary"] != "set" && f.OldPath == "" && len(paths) < most {
			hidden, paths = append(hidden, f), append(paths, f.Path)
		}
	}
	if len(paths) == 0 {
		return
	}
	text, err := g.comparison.TextPatch(ctx, paths...)
	if err != nil {
		return // they stay binary
	}
	p, _ := parse(text)
	for _, shown := range p.Files {
		binary := slices.ContainsFunc(shown.Hunks, func(h patch.Hunk) bool {
			return slices.ContainsFunc(h.Lines, func(l patch.Line) bool { return strings.Contains(l.Text, "\x00") })
		})
		if i := slices.Index(paths, shown.Path); i >= 0 && !binary && shown.OldID == hidden[i].OldID {
			hidden[i].File = shown
		}
	}
}
