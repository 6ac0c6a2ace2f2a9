// Package tables connects a session's tables, charts, metrics and filters to their rows, which are inline or in a file.
//
// A file is read when a call names it or a page asks for its rows, and is let go of once no surface names
// it, or others need the room.
// Pages name a component, never a file, and a file is looked up in the allowed [files.Folders]
// each time that it is read.
package tables

import (
	"context"
	"runtime"
	"sync"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

// A Service holds the files that a session's surfaces name. It is safe for concurrent use.
type Service struct {
	session *session.Session
	folders files.Folders
	ctx     context.Context
	cancel  context.CancelFunc
	sweeper safe.Group
	watcher *watch.Watcher
	// limit is how many bytes all files may take.
	limit int64
	// loading is held while a large file is first read, so that several at once cannot pass the limit.
	loading sync.Mutex
	// jobs has an element for each reader that is running.
	jobs chan struct{}

	mu       sync.Mutex
	sources  map[surface.Source]*source
	sweeping bool
	inlines  map[surface.RowsID]*inline
}

// New returns a service that holds nothing yet. The caller must call [Service.Close].
func New(s *session.Session, folders files.Folders, watcher *watch.Watcher) *Service {
	ctx, cancel := context.WithCancel(context.Background())
	return &Service{
		session: s, folders: folders, watcher: watcher, ctx: ctx, cancel: cancel, limit: maxHeld,
		jobs:    make(chan struct{}, min(maxJobs, max(runtime.NumCPU(), 2))),
		sources: map[surface.Source]*source{}, inlines: map[surface.RowsID]*inline{},
	}
}

// Close lets go of the files.
func (s *Service) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.sweeper.Wait()
}

// find returns what a table or chart says about its rows, and has its file watched.
func (s *Service) find(ref surface.Ref, typ string) (surface.Data, error) {
	n, err := s.session.Component(ref, typ)
	if err != nil {
		return surface.Data{}, err
	}
	d, ok := n.Data()
	if !ok {
		return d, fault.New(surface.CodeControlChanged, "This %s has no rows.", typ)
	}
	if !d.Source.Inline() {
		s.watcher.Follow(ref, n, "", func() watch.Probe { return s.probe(d.Source) })
	}
	return d, nil
}

// with calls use with the rows of a table or chart, which use must not keep. If the file cannot be read now,
// stale says why, and the rows are the last that could be, or nil.
func (s *Service) with(d surface.Data, verify bool, use func(t *dataset.Table, stale error) error) error {
	if d.Source.Inline() {
		in := s.inline(d)
		in.mu.Lock()
		defer in.mu.Unlock()
		in.catchUp(d)
		return use(in.table, nil)
	}
	return s.withSource(d.Source, verify, use)
}
