// Package mockup makes one self-contained page of an html component's file and the files that it names.
//
// The frame that shows it can then stay without a network and without a way to ask for files. What goes into the page
// can be read by its script, so each file must be of the kind that its tag is for: a tag cannot smuggle in a data file.
package mockup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

// A Service reads the html components of one session. It is a [document.Reader].
type Service struct {
	Session *session.Session
	Folders files.Folders
	Watcher *watch.Watcher
}

// A Mockup is an html file as the page gets it.
type Mockup struct {
	// Name is the file's path in the project, or else its name.
	Name string `json:"name"`
	// HTML has the files that it names as data URLs, and each of its own lines in its place.
	HTML string `json:"html"`
	// Styles is the text of its style sheets, from which the page tells whether it has a dark theme.
	Styles string `json:"styles"`
	// Problems say what could not be loaded.
	Problems []string `json:"problems,omitempty"`
	// Hosts are those that it names to load from, as origins.
	Hosts []string `json:"hosts,omitempty"`
	// Version changes when any of this does.
	Version string `json:"version"`

	// files counts those that were loaded into it.
	files int
}

// A Query asks for a component's file.
type Query struct {
	surface.Ref
	// Version is that of the mock-up that the page has. The result is null if it still has it.
	Version string `json:"version,omitempty"`
}

// Read returns a mock-up, or nil if it still has the version that the page knows, and follows its files.
func (s *Service) Read(q Query) (*Mockup, error) {
	n, err := s.Session.Component(q.Ref, "html")
	if err != nil {
		return nil, err
	}
	file, named := n.File()
	if !named {
		return nil, fault.New(surface.CodeControlChanged, "The agent has changed this html.")
	}
	m, err := s.read(file, s.Watcher.FollowFiles(q.Ref, n, s.Folders.From(file.Dir)))
	if err != nil || m.Version == q.Version {
		return nil, err
	}
	return m, nil
}

func (s *Service) read(file surface.File, follow func(path string)) (*Mockup, error) {
	folders := s.Folders.From(file.Dir)
	follow(file.Path)
	markup, _, err := folders.ReadText(file.Path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	b := newBundler(folders, folders.Folder(file.Path), follow)
	m := &Mockup{Name: folders.Name(file.Path), HTML: b.page(markup)}
	if b.exceeded != nil {
		return nil, b.exceeded
	}
	m.Styles, m.Problems, m.Hosts, m.files = strings.Join(b.styles, "\n"), b.problems, b.hosts, b.loaded
	version := sha256.New()
	fmt.Fprintln(version, m.Name, m.HTML, m.Problems)
	m.Version = hex.EncodeToString(version.Sum(nil)[:12])
	return m, nil
}

// A Report tells the agent what was found in a file.
type Report struct {
	Source string `json:"source"`
	// Files counts the styles, scripts, pictures and the like that were loaded with it.
	Files int `json:"files"`
	// Problems say which were not. They do not wait for a page to be open.
	Problems []string `json:"problems,omitempty"`
	// Hosts are as the mock-up has them.
	Hosts []string `json:"-"`

	version string
}

// Version implements [document.Versioned], so that a question changes with any of its files.
func (r Report) Version() string { return r.version }

// Check implements [document.Reader].
func (s *Service) Check(_ context.Context, n *surface.Node) (any, error) {
	file, named := n.File()
	if !named {
		return nil, nil
	}
	m, err := s.read(file, func(string) {})
	if err != nil {
		return nil, err
	}
	return Report{file.Path, m.files, m.Problems, m.Hosts, m.Version}, nil
}

// Export implements [document.Reader]. It leaves out why a file could not be read, which names folders.
func (s *Service) Export(_ context.Context, _ surface.Ref, n *surface.Node, room int) (document.Exported, error) {
	if file, named := n.File(); named {
		if m, err := s.read(file, func(string) {}); err == nil && len(m.HTML)+len(m.Styles) <= room {
			m.Problems = nil
			return document.Exported{Content: m}, nil
		}
	}
	return document.Exported{}, nil
}

// Copy implements [document.Copier]. A comment on a mock-up is a pin, which the page follows, so there is no text in it.
func (s *Service) Copy(_ context.Context, v document.View) (document.Copy, error) {
	n, err := s.Session.Component(v.Ref, "html")
	if err != nil {
		return document.Copy{}, err
	}
	file, named := n.File()
	if !named || v.Version != "" {
		return document.Copy{Version: v.Version}, nil
	}
	m, err := s.read(file, func(string) {})
	if err != nil {
		return document.Copy{}, err
	}
	return document.Copy{Version: m.Version}, nil
}
