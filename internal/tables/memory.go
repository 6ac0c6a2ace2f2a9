package tables

import (
	"runtime/debug"

	"github.com/easel/easel/internal/surface"
)

const (
	// maxHeld is how much the rows of all files may take, by the estimate of [source.weight].
	maxHeld = 512 << 20
	// rowOverhead is what a row takes beside its text.
	rowOverhead = 16
)

// weight estimates the bytes that a source holds. The caller holds its mutex.
func (f *source) weight() int64 {
	if t := f.table(); t != nil {
		return f.size + rowOverhead*int64(t.Len()) + t.Weight()
	}
	return 0
}

// hold notes what a source takes, and makes room by dropping the rows of those that were wanted longest ago.
// They are still watched, and are read again when next asked for.
func (s *Service) hold(named surface.Source, f *source, weight int64) {
	if s.evictFor(named, f, weight) > s.limit/16 {
		debug.FreeOSMemory() // or the next file is read before the collector has made the room
	}
}

func (s *Service) evictFor(named surface.Source, f *source, weight int64) (freed int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sources[named] != f {
		return 0 // it has been dropped itself, and goes when its caller is done
	}
	// The largest file leaves room for small ones, or it would be read anew whenever one of them changes.
	f.held = min(weight, s.limit-s.limit/8)
	for {
		var total int64
		var oldest *source
		var key surface.Source
		for k, other := range s.sources {
			total += other.held
			if other != f && other.held > 0 && (oldest == nil || other.wanted.Before(oldest.wanted)) {
				oldest, key = other, k
			}
		}
		if total <= s.limit {
			return freed
		}
		// It is replaced and not emptied, since a call may be using it.
		s.sources[key] = newSource(s.folders, key)
		s.sources[key].wanted = oldest.wanted
		freed += oldest.held
	}
}
