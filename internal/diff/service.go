// Package diff gives pages the diffs that components and the chat's tool calls show, a stretch at a time.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

// CodeChanged is the code of the error for a version that is no longer kept.
const CodeChanged = "diff_changed"

// A Service reads the diffs of one session. It is safe for concurrent use.
type Service struct {
	// Reviewed returns what a component showed in a round of review.
	Reviewed func(ref surface.Ref, round int) ([]document.Part, error)

	session *session.Session
	folders files.Folders
	watcher *watch.Watcher
	cache   *cache

	// ctx ends the probes that run in the background.
	ctx     context.Context
	cancel  context.CancelFunc
	probing safe.Group
	// gitSlots keeps a surface of many diffs from starting git for all of them at once.
	gitSlots chan struct{}
}

// New returns a service that has read nothing yet. The caller must call [Service.Close], after closing the watcher.
func New(s *session.Session, folders files.Folders, w *watch.Watcher) *Service {
	service := &Service{session: s, folders: folders, watcher: w, gitSlots: make(chan struct{}, 2)}
	service.ctx, service.cancel = context.WithCancel(context.Background())
	service.cache = &cache{shows: func(t Target, o origin) bool {
		now, _, err := service.find(t)
		return err == nil && now == o
	}}
	return service
}

// Close ends the work in the background.
func (s *Service) Close() {
	s.cancel()
	s.probing.Wait()
	s.cache.close()
}

// An origin is all that says where a diff comes from. With no git, source or text, it is a comparison.
type origin struct {
	dir, git, source, text string
	// paths are separated by NUL.
	paths          string
	path, old, now string
	hasOld         bool
}

func originOf(n *surface.Node) origin {
	file, _ := n.File()
	var paths []string
	for _, path := range n.Field("paths").Array() {
		paths = append(paths, path.Str)
	}
	return origin{
		dir: file.Dir, git: n.Field("git").Str, source: n.Field("source").Str, text: n.Field("diff").Str, paths: strings.Join(paths, "\x00"),
		path: n.Field("path").Str, old: n.Field("old").Str, now: n.Field("new").Str, hasOld: n.Field("old").Exists(),
	}
}

func (o origin) pathList() []string {
	return strings.FieldsFunc(o.paths, func(c rune) bool { return c == 0 })
}

// contentOf returns the content of a tool call, or of the one that a permission request is about.
func contentOf(data []byte) []gjson.Result {
	if content := gjson.GetBytes(data, "tool.content"); content.Exists() {
		return content.Array()
	}
	return gjson.GetBytes(data, "content").Array()
}

func originOfPart(part gjson.Result) (o origin, ok bool) {
	old := part.Get("oldText")
	o = origin{path: part.Get("path").Str, old: old.Str, now: part.Get("newText").Str, hasOld: old.Exists()}
	return o, part.Get("type").Str == "diff"
}

// find returns what a target shows now, and its component if it has one.
func (s *Service) find(t Target) (origin, *surface.Node, error) {
	if t.Surface != "" {
		n, err := s.session.Component(surface.Ref{Surface: t.Surface, Key: t.Key}, "diff")
		if err != nil {
			return origin{}, nil, err
		}
		return originOf(n), n, nil
	}
	if content := contentOf(s.session.Data(t.Entry)); t.Part >= 0 && t.Part < len(content) {
		if o, ok := originOfPart(content[t.Part]); ok {
			return o, nil, nil
		}
	}
	return origin{}, nil, fault.New(CodeChanged, "The agent no longer reports this diff.")
}

// Summary reads a diff afresh if it has changed, and follows it. Only the owner sees the files that were revealed.
func (s *Service) Summary(ctx context.Context, v View, owner bool) (Summary, error) {
	o, n, err := s.find(v.Target)
	if err != nil {
		return Summary{}, err
	}
	ref := surface.Ref{Surface: v.Surface, Key: v.Key}
	if o.source != "" {
		s.watcher.Follow(ref, n, "", func() watch.Probe { return watch.Files(s.folders.From(o.dir), o.source) })
	}
	d, stamp, err := s.read(ctx, o, v.Target)
	if o.git != "" && ctx.Err() == nil {
		s.watcher.Follow(ref, n, "", func() watch.Probe { return s.probe(o, stamp) })
	}
	if err == nil {
		d, err = s.viewed(ctx, d, v)
	}
	if err != nil {
		return Summary{}, err
	}
	return s.reading(o, d, v, owner).Summary(), nil
}

// Open returns a diff at a version that [Service.Summary] gave.
func (s *Service) Open(ctx context.Context, h Held, owner bool) (Reading, error) {
	o, _, err := s.find(h.Target)
	if err != nil {
		return Reading{}, err
	}
	d, err := s.at(ctx, o, h.Target, cmp.Or(h.Version, "none"))
	if err != nil {
		return Reading{}, fault.New(CodeChanged, "This diff has changed.")
	}
	if d, err = s.viewed(ctx, d, h.View); err != nil {
		return Reading{}, err
	}
	return s.reading(o, d, h.View, owner), nil
}

// at returns the version of a diff that a page shows, or for "" the latest.
func (s *Service) at(ctx context.Context, o origin, by Target, shown string) (*diff, error) {
	version, _, _ := strings.Cut(shown, "+")
	if d := s.cache.show(by, o, version); d != nil {
		return d, nil
	}
	d, _, err := s.read(ctx, o, by)
	if err == nil && version != "" && d.version != version {
		err = document.ErrVersionGone
	}
	return d, err
}

func (s *Service) reading(o origin, d *diff, v View, owner bool) Reading {
	r := Reading{diff: d, service: s, origin: o, ignoreSpace: v.IgnoreSpace}
	if owner {
		r.revealed = s.cache.revealedIn(o)
	}
	return r
}

// A Report tells the agent what it has drawn.
type Report struct {
	Git    string `json:"git,omitempty"`
	Source string `json:"source,omitempty"`
	// Shows says what a revision was taken to mean.
	Shows   string `json:"shows,omitempty"`
	Files   int    `json:"files"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Hidden counts the private files, whose lines are in neither count.
	Hidden int    `json:"hidden,omitempty"`
	Note   string `json:"note,omitempty"`

	version string
}

// Version implements [document.Versioned].
func (r Report) Version() string { return r.version }

// Check implements [document.Reader]. Of an inline diff it reports only if that is no diff at all.
func (s *Service) Check(ctx context.Context, n *surface.Node) (any, error) {
	o := originOf(n)
	if o.git+o.source+o.text == "" {
		return nil, s.checkTexts(o)
	}
	d, _, err := s.read(ctx, o, Target{})
	if err != nil {
		return nil, err
	}
	summary := s.reading(o, d, View{}, false).Summary()
	r := Report{Git: o.git, Source: o.source, Shows: d.about, Files: len(summary.Files), Added: summary.Added, Removed: summary.Removed}
	r.version = d.version
	for _, f := range summary.Files {
		if f.Private {
			r.Hidden++
		}
	}
	switch {
	case r.Files > 0 && o.text != "":
		return nil, nil
	case r.Files > 0:
	case o.paths != "":
		r.Note = fmt.Sprintf("There are no changes in %q.", o.pathList())
	case o.git == "" && len(d.notes) > 0:
		r.Note = cmp.Or(o.source, "The text") + " is not a unified diff, and is shown as written."
	default:
		r.Note = "There are no changes."
	}
	return r, nil
}

// checkTexts refuses two files' names, which would be compared in place of their contents.
func (s *Service) checkTexts(o origin) error {
	if o.path != "" || s.folders.Stat(o.old) == nil || s.folders.Stat(o.now) == nil {
		return nil
	}
	return fault.New(fault.InvalidArgument, `"old" and "new" are texts, and these are the names of files. To compare the files, `+
		`write the output of "git diff --no-index OLD NEW" to a file, and send its path as "source". To compare the names, add a "path".`)
}
