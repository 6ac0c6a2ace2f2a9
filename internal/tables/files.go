package tables

import (
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/surface"
)

// source returns the file that a component names.
func (s *Service) source(named surface.Source) *source {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.sources[named]
	if f == nil {
		f = newSource(s.folders, named)
		s.sources[named] = f
	}
	f.wanted = time.Now()
	s.startSweeping()
	return f
}

// withSource is [Service.with] for rows that are not inline.
func (s *Service) withSource(named surface.Source, verify bool, use func(t *dataset.Table, stale error) error) error {
	f := s.source(named)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.info == nil && named.SQL == "" { // it has not been read yet
		if info := f.folders.Stat(named.Path); info != nil && info.Size() > s.limit/32 && info.Size() <= dataset.MaxBytes {
			s.loading.Lock()
			defer s.loading.Unlock()
			s.hold(named, f, info.Size())
		}
	}
	stale := s.refresh(f, verify)
	s.hold(named, f, f.weight())
	return use(f.shown(f.table(), verify), stale)
}

// shown returns the table that was just read, or the last one with rows while the file may be about to be written anew.
// The caller holds the mutex.
func (f *source) shown(t *dataset.Table, verified bool) *dataset.Table {
	if t == nil || t.Len() > 0 || f.last == nil || verified || time.Since(f.changed) >= dataset.Quiet {
		f.last = t
	}
	return f.last
}
