// Package scrollback reads what a log component shows: the output of a build or a server, from a file or from the
// component itself. It alone decides what is a line, an error and a match.
//
// Lines are addressed by their offset in bytes, so any part of a log can be shown without reading what comes before it.
// Numbers and counts come from a sparse index, which grows only while a page asks for them.
package scrollback

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

const (
	// countingTime is how long one request counts, and so how long it can hold up a request for lines.
	countingTime = 40 * time.Millisecond
	// maxSearchLength is in characters.
	maxSearchLength = 200
	maxCopyBytes    = 8 << 20
	maxExportLines  = 5000
	maxExportBytes  = 1 << 20
)

// A Service reads the logs of one session. It is safe for concurrent use.
type Service struct {
	session *session.Session
	folders files.Folders
	watcher *watch.Watcher

	mu   sync.Mutex
	logs map[surface.Ref]*followed
}

// New returns a service that has read nothing yet.
func New(s *session.Session, folders files.Folders, watcher *watch.Watcher) *Service {
	return &Service{session: s, folders: folders, watcher: watcher, logs: map[surface.Ref]*followed{}}
}

// followed returns what is known of a log. When it first meets one, it lets go of those that have been closed.
func (s *Service) followed(ref surface.Ref) *followed {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.logs[ref] == nil {
		maps.DeleteFunc(s.logs, func(old surface.Ref, _ *followed) bool {
			_, err := s.session.Component(old, "log")
			return err != nil
		})
		s.logs[ref] = &followed{}
	}
	return s.logs[ref]
}

// with calls use with a log as it is now, and has pages told when its file changes.
func (s *Service) with(ref surface.Ref, use func(*followed, *text)) error {
	f := s.followed(ref)
	f.mu.Lock()
	defer f.mu.Unlock()
	// With the mutex held, no older content can follow a newer one, and so seem to be a truncation.
	n, err := s.session.Component(ref, "log")
	if err != nil {
		return err
	}
	if file, ok := n.File(); ok {
		s.watcher.Follow(ref, n, file.Path, func() watch.Probe { return watch.Files(s.folders.From(file.Dir), file.Path) })
	}
	return f.read(s.folders, n, func(t *text) { use(f, t) })
}

func needleOf(search string) (string, error) {
	if len([]rune(search)) > maxSearchLength {
		return "", fault.New(fault.LimitExceeded, "A search has at most %d characters.", maxSearchLength)
	}
	return strings.ToLower(search), nil
}

// Window returns some lines of a log. It takes no longer for a larger log.
func (s *Service) Window(r Range) (w Window, err error) {
	needle, err := needleOf(r.Search)
	if err != nil {
		return w, err
	}
	err = s.with(r.Ref, func(f *followed, t *text) {
		at := t.size
		if r.At != nil && r.Edition == f.edition {
			at = min(max(*r.At, 0), t.size)
		}
		w = f.window(t, at, min(max(r.Before, 0), maxWindowLines), min(r.After, maxWindowLines), maxWindowBytes, needle)
		w.Edition = f.edition
	})
	if isMissing(err) {
		return Window{Lines: []Line{}, Missing: true}, nil
	}
	return w, err
}

// A Search is for a text in any letter case, or without one for errors.
type Search struct {
	surface.Ref
	Search string `json:"search,omitempty"`
}

// Counts are those of a whole log. Each is left out until it is known.
type Counts struct {
	Edition int64 `json:"edition"`
	Lines   *int  `json:"lines,omitempty"`
	// Matches counts the lines that have the text of the search, if there is one.
	Matches *int `json:"matches,omitempty"`
	// Errors is counted last.
	Errors *int `json:"errors,omitempty"`
}

// Count counts for a moment, from where the last call stopped. Call it until the result has the errors.
func (s *Service) Count(q Search) (c Counts, err error) {
	needle, err := needleOf(q.Search)
	if err != nil {
		return c, err
	}
	err = s.with(q.Ref, func(f *followed, t *text) {
		deadline := time.Now().Add(countingTime)
		if c.Edition = f.edition; !f.extend(t, deadline) {
			return
		}
		c.Lines = new(f.lines(t))
		if needle != "" {
			n, done := f.count(t, f.tally(needle), deadline)
			if !done {
				return
			}
			c.Matches = &n
		}
		if n, done := f.count(t, f.tally(""), deadline); done {
			c.Errors = &n
		}
	})
	return c, err
}

// A Step asks for the first hit at or after an offset, or for the last one before it. It goes round at the ends.
type Step struct {
	surface.Ref
	// Search is left out for the next error.
	Search string `json:"search,omitempty"`
	From   int64  `json:"from"`
	Back   bool   `json:"back,omitempty"`
}

// A Hit is a line that matches a search, or is an error.
type Hit struct {
	Edition int64 `json:"edition"`
	At      int64 `json:"at"`
	// Ordinal says which of the log's hits it is, from 1.
	Ordinal int `json:"ordinal"`
}

// Find returns the hit that a step leads to, or nil if the log has none.
func (s *Service) Find(ctx context.Context, step Step) (hit *Hit, err error) {
	needle, err := needleOf(step.Search)
	for done := false; !done && err == nil; {
		if err = ctx.Err(); err != nil {
			break
		}
		err = s.with(step.Ref, func(f *followed, t *text) {
			deadline := time.Now().Add(countingTime)
			if !f.extend(t, deadline) {
				return
			}
			var total int
			if total, done = f.count(t, f.tally(needle), deadline); !done {
				return
			}
			if hit = f.next(t, f.tally(needle), total, step.From, step.Back); hit != nil {
				hit.Edition = f.edition
			}
		})
	}
	return hit, err
}

// Plain is a log as plain text.
type Plain struct {
	Text string `json:"text"`
	// Partial is set if it is only the end.
	Partial bool `json:"partial,omitempty"`
}

// Plain returns a log for the clipboard.
func (s *Service) Plain(ref surface.Ref) (p Plain, err error) {
	err = s.with(ref, func(_ *followed, t *text) { p = t.plain(maxCopyBytes) })
	return p, err
}

// A report tells the agent about a log's file, and nothing of what it says.
type report struct {
	Source string `json:"source"`
	Bytes  int64  `json:"bytes"`
	// Lines is left out if counting them would hold up the draw.
	Lines int    `json:"lines,omitempty"`
	Note  string `json:"note,omitempty"`
}

// Check implements [document.Reader]. A file that is not there yet is no error: the build may be about to start.
func (s *Service) Check(_ context.Context, n *surface.Node) (any, error) {
	file, ok := n.File()
	if !ok {
		return nil, nil
	}
	r := report{Source: file.Path}
	var f followed
	err := f.read(s.folders, n, func(t *text) {
		if r.Bytes = t.size; t.size <= quickBytes {
			r.Lines = f.lines(t)
		}
	})
	if isMissing(err) {
		r.Note, err = err.Error()+" The log shows it once it is written.", nil
	}
	return r, err
}

// Export implements [document.Reader]. An export has the end of a log.
func (s *Service) Export(_ context.Context, _ surface.Ref, n *surface.Node, room int) (document.Exported, error) {
	var f followed
	var w Window
	err := f.read(s.folders, n, func(t *text) {
		f.extend(t, time.Now().Add(2*time.Second)) // past that, the lines go without numbers
		// With their colours, lines can take many times their size.
		w = f.window(t, t.size, maxExportLines-1, 0, max(min(room/16, maxExportBytes), 1), "")
	})
	if file, _ := n.File(); err != nil {
		w = Window{Lines: []Line{}, Note: filepath.Base(file.Path) + " could not be read when this was exported."}
	} else if w.Start > 0 {
		w.Note = fmt.Sprintf("Only the last %s lines are in this export. The %s before them are left out.",
			humanize.Comma(int64(len(w.Lines))), humanize.Bytes(uint64(w.Start)))
	}
	w.Saved = true
	return document.Exported{Content: w}, nil
}
