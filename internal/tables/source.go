package tables

import (
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/reader"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

// Catching up reads only what was appended, and so can miss an edit that kept its length. A file that has
// changed is therefore verified once it has been quiet, or every so often if it never is.
const verifyEvery = 15 * time.Second

// A source is one file that is read with one set of options, or one query.
type source struct {
	folders files.Folders
	named   surface.Source
	// wanted and held, its share of the limit on memory, are guarded by the service's mutex.
	wanted time.Time
	held   int64
	// reruns counts the readings that have ended in the background.
	reruns atomic.Int64

	mu sync.Mutex
	// rows are as of the last refresh that succeeded, and size is the length of their text.
	rows *dataset.Table
	size int64
	// last is the table that was last shown.
	last *dataset.Table
	// text follows a text file, and outcome is the last reading of anything else.
	text    *dataset.File
	outcome outcome
	rerun   *rerun
	info    fs.FileInfo
	// changed is when the file was last seen to change, and unverified when it first did since it was verified.
	changed, unverified time.Time
}

func newSource(folders files.Folders, s surface.Source) *source {
	return &source{folders: folders.From(s.Dir), named: s, text: dataset.Follow(optionsOf(s))}
}

// probe reports when a source's files change or have been read again, and once more when they have been quiet: the page's
// next request then has them verified.
func (s *Service) probe(named surface.Source) watch.Probe {
	look := func() (state reader.State, reruns int64) {
		state = reader.Stat(s.folders.From(named.Dir), named.Paths())
		s.mu.Lock()
		defer s.mu.Unlock()
		if f := s.sources[named]; f != nil {
			reruns = f.reruns.Load()
		}
		return state, reruns
	}
	state, reruns := look()
	return watch.Probe(func() bool {
		stateBefore, rerunsBefore := state, reruns
		state, reruns = look()
		return !state.Equal(stateBefore) || reruns != rerunsBefore
	}).ThenQuiet(dataset.Quiet + watch.Interval)
}

// table returns the rows as of the last refresh that succeeded, or nil. The caller holds the mutex.
func (f *source) table() *dataset.Table { return f.rows }

// refresh catches up with a source's files. The caller holds its mutex.
func (s *Service) refresh(f *source, verify bool) error {
	if f.named.SQL != "" {
		return s.readAgain(f, verify)
	}
	file, err := f.folders.Open(f.named.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, _ := file.Stat(); !files.Unchanged(f.info, info) {
		if f.info, f.changed = info, time.Now(); f.unverified.IsZero() {
			f.unverified = f.changed
		}
	}
	if !reader.IsText(file) {
		return s.readAgain(f, verify)
	}
	if verify || !f.unverified.IsZero() && (time.Since(f.changed) >= dataset.Quiet || time.Since(f.unverified) >= verifyEvery) {
		f.unverified, err = time.Time{}, f.text.Verify(file)
	} else {
		err = f.text.Refresh(file)
	}
	if err == nil {
		f.rows, f.size, f.outcome = f.text.Table(), f.text.Size(), outcome{}
	}
	return reader.Explain(f.named.Path, err)
}

func isGone(err error) bool { return err != nil && fault.From(err).Code == files.CodeFileNotFound }
