package diff

import (
	"context"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/git"
	"github.com/easel/easel/internal/patch"
)

// The limits of a diff from git or a file. An inline one has only those of its surface.
const (
	maxBytes = git.MaxBytes
	maxLines = 1_000_000
	maxFiles = 10_000
)

func tooLarge(what string) error {
	return fault.New(fault.LimitExceeded, `This diff has %s; the limits are %s files, %s lines and %d MiB. `+
		`Show a part of it: "paths" narrows a diff from git.`, what, humanize.Comma(maxFiles), humanize.Comma(maxLines), maxBytes>>20)
}

// A diff is one version of what an origin shows. Its files never change once it is finished.
type diff struct {
	version string
	about   string
	notes   []string
	files   []*file
	// bytes is about how much memory it takes.
	bytes int

	// repo is set for a diff from git, and inWorkTree if its new side is the files on disk.
	repo       *git.Repository
	inWorkTree bool

	// mu guards what is made from it on demand: its sides, and the last comparison with a reviewed round.
	mu    sync.Mutex
	sides []document.Part
	since *comparison
}

type file struct {
	*patch.File
	// spaceless is the same file unless ignoring white space hides some of it.
	spaceless *patch.File
	private   bool
	folded    string
	// digest stands for its change.
	digest string
	// newLines is the length of the new side, if the old side is at hand.
	newLines int
	// oldText is the old side of a comparison.
	oldText string
	// repeat counts the earlier files of the diff that have its path.
	repeat int
	// compared is set if its old side is the file as it was reviewed.
	compared bool
}

// read returns what an origin shows now, and a stamp that was taken before. A stamp comes with an error too.
func (s *Service) read(ctx context.Context, o origin, by Target) (d *diff, stamp string, err error) {
	load := func() (*diff, error) { return inline(o), nil }
	switch {
	case o.git != "":
		release, err := s.takeGitSlot(ctx)
		if err != nil {
			return nil, "", err
		}
		defer release()
		g, err := s.look(ctx, o)
		if stamp = g.stamp; err != nil {
			return nil, stamp, err
		}
		load = func() (*diff, error) { return g.load(ctx) }
	case o.source != "":
		source, err := s.folders.From(o.dir).Open(o.source)
		if err != nil {
			return nil, "", err
		}
		defer source.Close()
		info, err := source.Stat()
		if err != nil {
			return nil, "", err
		} else if info.Size() > maxBytes {
			return nil, "", tooLarge(humanize.IBytes(uint64(info.Size())))
		}
		stamp = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		load = func() (*diff, error) { return s.fromFile(o, source) }
	}
	if d = s.cache.use(by, func(e *entry) bool { return e.origin == o && e.stamp == stamp }); d != nil {
		return d, stamp, nil
	}
	if d, err = load(); err != nil {
		return nil, stamp, err
	}
	d.finish()
	return s.cache.add(by, &entry{origin: o, stamp: stamp, diff: d}), stamp, nil
}

func inline(o origin) *diff {
	if o.text != "" {
		return fromPatch(patch.Parse(o.text), o.pathList())
	}
	f := &file{File: &patch.File{Path: o.path, Status: patch.Added, Hunks: patch.Compare(o.old, o.now)}}
	if o.hasOld {
		f.Status, f.oldText = patch.Modified, o.old
		f.measure([]byte(o.old))
	}
	return &diff{files: []*file{f}, bytes: len(o.old) + len(o.now)}
}

func (s *Service) fromFile(o origin, source io.Reader) (*diff, error) {
	content, err := io.ReadAll(io.LimitReader(source, maxBytes))
	// Windows PowerShell writes UTF-16.
	if head := string(content[:min(2, len(content))]); err == nil && (head == "\xff\xfe" || head == "\xfe\xff") {
		content, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(content)
	}
	if err != nil {
		return nil, files.Unreadable(o.source, err)
	}
	p, err := parse(string(content))
	if err != nil {
		return nil, err
	}
	if len(p.Files) == 0 && slices.Contains(content, 0) {
		return nil, fault.New(files.CodeFileUnreadable, "%q is binary. Name a patch, as git diff prints it.", o.source)
	}
	d, folders := fromPatch(p, o.pathList()), s.folders.From(o.dir)
	for _, f := range d.files {
		f.private = f.Path != "" && folders.IsPrivate(f.Path) || f.OldPath != "" && folders.IsPrivate(f.OldPath)
	}
	return d, nil
}

// parse reads a patch within the limits.
func parse(text string) (patch.Patch, error) {
	if n := strings.Count(text, "\n"); n > maxLines {
		return patch.Patch{}, tooLarge(humanize.Comma(int64(n)) + " lines")
	}
	p := patch.Parse(text)
	if len(p.Files) > maxFiles {
		return patch.Patch{}, tooLarge(humanize.Comma(int64(len(p.Files))) + " files")
	}
	return p, nil
}

func fromPatch(p patch.Patch, paths []string) *diff {
	d, wanted := &diff{notes: p.Notes}, selector(paths)
	for _, f := range p.Files {
		if wanted(f.Path) || f.OldPath != "" && wanted(f.OldPath) {
			d.files = append(d.files, &file{File: f})
		}
	}
	return d
}

// selector matches the names in a patch as git matches paths.
func selector(paths []string) func(name string) bool {
	patterns := map[bool][]*regexp.Regexp{}
	for _, given := range paths {
		name, excluded := git.Excluded(given)
		if name = path.Clean(name); name == "." {
			name = "*"
		}
		name = strings.ReplaceAll(regexp.QuoteMeta(strings.ReplaceAll(name, "**/", "*")), `\*`, ".*")
		patterns[excluded] = append(patterns[excluded], regexp.MustCompile("(?s)^"+strings.ToValidUTF8(name, ".")+"(/|$)"))
	}
	return func(name string) bool {
		matches := func(p *regexp.Regexp) bool { return p.MatchString(name) }
		return (patterns[false] == nil || slices.ContainsFunc(patterns[false], matches)) && !slices.ContainsFunc(patterns[true], matches)
	}
}
