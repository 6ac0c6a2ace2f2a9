// Package tables connects a session's tables and charts to their rows, which are inline or in a file.
//
// A file is read when a call names it or a page asks for its rows, and is let go of once no surface names
// it, or others need the room. In between, the service only watches it and tells pages when it has changed.
// Pages name a component, never a file, and a file is looked up in the allowed [files.Folders]
// each time that it is read.
package tables

import (
	"context"
	"sync"
	"time"
	"weak"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// A Service holds the files that a session's surfaces name. It is safe for concurrent use.
type Service struct {
	session *session.Session
	folders files.Folders
	ctx     context.Context
	cancel  context.CancelFunc
	watcher safe.Group
	// limit is how many bytes all files may take.
	limit int64
	// loading is held while a large file is first read, so that several at once cannot pass the limit.
	loading sync.Mutex

	mu       sync.Mutex
	sources  map[surface.Source]*source
	watching bool
	inlines  map[string]weak.Pointer[inline]
}

// New returns a service that holds nothing yet. The caller must call [Service.Close].
func New(s *session.Session, folders files.Folders) *Service {
	ctx, cancel := context.WithCancel(context.Background())
	return &Service{
		session: s, folders: folders, ctx: ctx, cancel: cancel, limit: maxHeld,
		sources: map[surface.Source]*source{}, inlines: map[string]weak.Pointer[inline]{},
	}
}

// Close stops watching.
func (s *Service) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.watcher.Wait()
}

// follow returns the file that a component names, which is watched from now on.
func (s *Service) follow(named surface.Source) *source {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.sources[named]
	if f == nil {
		f = newSource(s.folders, named)
		s.sources[named] = f
	}
	f.wanted = time.Now()
	if !s.watching && s.ctx.Err() == nil {
		s.watching = true
		s.watcher.Go(s.watch)
	}
	return f
}

// A Ref names a table or chart.
type Ref struct {
	Surface string `json:"surface"`
	Key     string `json:"key"`
}

func (s *Service) find(ref Ref, typ string) (surface.Data, error) {
	if f, _, err := s.session.Read(ref.Surface); err == nil {
		if d, ok := f.Root.Find(ref.Key).Data(); ok && d.Type == typ {
			return d, nil
		}
	}
	return surface.Data{}, fault.New(surface.CodeControlChanged, "The agent has changed or closed this %s.", typ)
}

// with calls use with the rows of a table or chart, which use must not keep. If the file cannot be read now,
// stale says why, and the rows are the last that could be, or nil.
func (s *Service) with(d surface.Data, verify bool, use func(t *dataset.Table, stale error) error) error {
	if d.Source.Path == "" {
		in := s.inline(d.Key)
		in.mu.Lock()
		defer in.mu.Unlock()
		in.catchUp(d)
		return use(in.table, nil)
	}
	f := s.follow(d.Source)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.info == nil { // it has not been read yet
		if info := s.stat(d.Source.File); info != nil && info.Size() > s.limit/32 && info.Size() <= dataset.MaxBytes {
			s.loading.Lock()
			defer s.loading.Unlock()
			s.hold(d.Source, f, info.Size())
		}
	}
	stale := f.refresh(verify)
	s.hold(d.Source, f, f.weight())
	return use(f.file.Table(), stale)
}
