// Package textfile reads what a text component names: a markdown file or code, the pictures that markdown embeds, and
// the files that it links to.
//
// A page gets a file only by a chain of links that starts in the component, so no page can name a file of its own.
package textfile

import (
	"context"
	"fmt"
	"strings"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

// maxTrail is how many links deep a page may go.
const maxTrail = 100

// A Service reads the text components of one session. It is a [document.Reader].
type Service struct {
	Session *session.Session
	Folders files.Folders
	Watcher *watch.Watcher

	served served
}

// A Query asks for a component's text, or for that of a file that it leads to.
type Query struct {
	surface.Ref
	// Trail has the paths of the links that the user has followed, each as the document before it has it.
	Trail []string `json:"trail,omitempty"`
	// Version is that of the text that the page has. The result is null if it still has it.
	Version string `json:"version,omitempty"`
}

// Read returns a text, or nil if it still has the version that the page knows, and follows its files.
func (s *Service) Read(q Query) (*TextFile, error) {
	n, err := s.Session.Component(q.Ref, "text")
	if err != nil {
		return nil, err
	}
	r := s.reader(n)
	r.follow = s.Watcher.FollowFiles(q.Ref, n, r.folders)
	t, err := r.walk(n, q.Trail)
	if err != nil {
		return nil, err
	}
	if s.keep(q.Ref, t); t.Version == q.Version {
		return nil, nil
	}
	return t, nil
}

// walk returns the finished text that a trail of links leads to from a component.
func (r reader) walk(n *surface.Node, trail []string) (*TextFile, error) {
	if len(trail) > maxTrail {
		return nil, fault.New(fault.LimitExceeded, "This is more than %d links deep. Go back first.", maxTrail)
	}
	t, err := r.component(n)
	for _, link := range trail {
		if err == nil {
			t, err = r.linked(t, link)
		}
	}
	if err != nil {
		return nil, err
	}
	r.finish(t, maxPictureBytes)
	return t, nil
}

func (s *Service) reader(n *surface.Node) reader {
	file, _ := n.File()
	return reader{folders: s.Folders.From(file.Dir), follow: func(string) {}}
}

// A Report tells the agent what was found in a file.
type Report struct {
	Source string `json:"source"`
	Format string `json:"format"`
	// Lines counts those of the file, and Shown has the range if that is not all of them.
	Lines int      `json:"lines"`
	Shown string   `json:"shown,omitempty"`
	Notes []string `json:"notes,omitempty"`

	version string
}

// Version implements [document.Versioned], so that a question changes with its pictures too.
func (r Report) Version() string { return r.version }

// Check implements [document.Reader].
func (s *Service) Check(_ context.Context, n *surface.Node) (any, error) {
	file, named := n.File()
	if !named {
		return nil, nil
	}
	r := s.reader(n)
	t, err := r.component(n)
	if err != nil {
		return nil, err
	}
	r.finish(t, maxPictureBytes)
	report := Report{Source: file.Path, Format: t.Format, Lines: t.Lines, version: t.Version}
	if t.FirstLine > 1 || t.LastLine < t.Lines {
		report.Shown = fmt.Sprintf("%d-%d", t.FirstLine, t.LastLine)
	}
	if strings.ContainsRune(t.Text, '\uFFFD') {
		report.Notes = append(report.Notes, "Some characters show as \uFFFD. If the file is not in UTF-8, convert it.")
	}
	return report, nil
}

// Export implements [document.Reader]. It leaves out the files that a text links to, which the user may never have seen,
// and why a file could not be read, which names folders.
func (s *Service) Export(_ context.Context, _ surface.Ref, n *surface.Node, room int) (document.Exported, error) {
	r := s.reader(n)
	t, err := r.component(n)
	if err != nil || !t.inline && len(t.Text) > room {
		return document.Exported{}, nil
	}
	assets := []surface.Asset{surface.Highlighter}
	if t.Format == markdown {
		assets = surface.AssetsFor(t.Text)
	}
	r.finish(t, min(maxPictureBytes, room-len(t.Text)))
	if t.inline && len(t.Pictures) == 0 {
		return document.Exported{}, nil
	}
	for path, p := range t.Pictures {
		if p.Problem != "" {
			t.Pictures[path] = Picture{Problem: "It is not in this export."}
		}
	}
	return document.Exported{Content: t, Assets: assets}, nil
}
