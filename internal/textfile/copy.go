package textfile

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/surface"
)

// The versions that were used longest ago go when there are more than these.
const (
	keptVersions = 1000
	keptBytes    = 48 << 20
)

// served has the texts that pages were given, since a page may go on showing one after its file has changed.
type served struct {
	mu    sync.Mutex
	texts []servedText // the last was used last
}

type servedText struct {
	ref     surface.Ref
	version string
	path    string
	first   int
	text    string
}

func (s *served) add(added servedText) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.texts = append(slices.DeleteFunc(s.texts, func(t servedText) bool { return t.ref == added.ref && t.version == added.version }), added)
	room, from := keptBytes, len(s.texts)
	for from > 0 && len(s.texts)-from < keptVersions && len(s.texts[from-1].text) <= room {
		from--
		room -= len(s.texts[from].text)
	}
	s.texts = slices.Delete(s.texts, 0, from)
}

func (s *served) find(ref surface.Ref, version string) (servedText, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.texts, func(t servedText) bool { return t.ref == ref && t.version == version })
	if i < 0 {
		return servedText{}, false
	}
	return s.texts[i], true
}

// keep notes a file's text as a page gets it.
func (s *Service) keep(ref surface.Ref, t *TextFile) servedText {
	// Of a file outside the project, the name alone would not lead the agent to it.
	path := filepath.Join(t.folder, filepath.Base(t.Name))
	if s.Folders.Linked("", "/"+t.Name) == path {
		path = t.Name
	}
	kept := servedText{ref, t.Version, path, t.FirstLine, t.Text}
	if !t.inline {
		s.served.add(kept)
	}
	return kept
}

// Copy implements [document.Copier].
func (s *Service) Copy(_ context.Context, v document.View) (document.Copy, error) {
	kept, ok := s.served.find(v.Ref, v.Version)
	if !ok {
		n, err := s.Session.Component(v.Ref, "text")
		if err != nil {
			return document.Copy{}, err
		}
		if _, named := n.File(); !named && len(v.Trail) == 0 {
			content := strings.ReplaceAll(n.Field("content").Str, "\r\n", "\n")
			return document.Copy{Parts: []document.Part{document.NewPart(document.Name{}, anchor.New(content, 1))}}, nil
		}
		t, err := s.reader(n).walk(n, v.Trail)
		if err != nil {
			return document.Copy{}, err
		}
		if kept = s.keep(v.Ref, t); v.Version != "" && v.Version != kept.version {
			return document.Copy{}, document.ErrVersionGone
		}
	}
	part := document.NewPart(document.Name{Path: kept.path}, anchor.New(kept.text, kept.first))
	return document.Copy{Version: kept.version, Parts: []document.Part{part}}, nil
}
