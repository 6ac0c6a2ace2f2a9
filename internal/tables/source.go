package tables

import (
	"errors"
	"io/fs"
	"sync"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

// Catching up reads only what was appended, and so can miss an edit that kept its length. A file that has
// changed is therefore verified once it has been quiet, or every so often if it never is.
const verifyEvery = 15 * time.Second

// A source is one file, read with one set of options.
type source struct {
	folders files.Folders
	path    string
	// wanted and held, its share of the limit on memory, are guarded by the service's mutex.
	wanted time.Time
	held   int64

	mu   sync.Mutex
	file *dataset.File
	info fs.FileInfo
	// last is the table that was last shown.
	last *dataset.Table
	// size is the file's when its rows were last read.
	size int64
	// changed is when the file was last seen to change, and unverified when it first did since it was verified.
	changed, unverified time.Time
}

func newSource(folders files.Folders, s surface.Source) *source {
	opts := dataset.Options{Delimiter: s.Delimiter, HeaderRow: s.HeaderRow, Decimal: s.Decimal, DateOrder: s.DateOrder, Encoding: s.Encoding}
	return &source{folders: folders.From(s.Dir), path: s.Path, file: dataset.Follow(opts)}
}

// probe reports when a source's files change, and once more when they have been quiet: the page's next request then has
// them verified.
func probe(folders files.Folders, s surface.Source) watch.Probe {
	return watch.Files(folders.From(s.Dir), s.Paths()...).ThenQuiet(dataset.Quiet + watch.Interval)
}

// table returns the rows as of the last refresh that succeeded, or nil. The caller holds the mutex.
func (f *source) table() *dataset.Table { return f.file.Table() }

// refresh catches up with the file. The caller holds the mutex.
func (f *source) refresh(verify bool) error {
	file, err := f.folders.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, _ := file.Stat(); !files.Unchanged(f.info, info) {
		if f.info, f.changed = info, time.Now(); f.unverified.IsZero() {
			f.unverified = f.changed
		}
	}
	if verify || !f.unverified.IsZero() && (time.Since(f.changed) >= dataset.Quiet || time.Since(f.unverified) >= verifyEvery) {
		f.unverified, err = time.Time{}, f.file.Verify(file)
	} else {
		err = f.file.Refresh(file)
	}
	if _, limit := errors.AsType[dataset.LimitError](err); limit {
		return fault.New(fault.LimitExceeded, "%q cannot be shown: %v. Write a part or a summary of it to another file.", f.path, err)
	} else if err != nil {
		return fault.New(files.CodeFileUnreadable, "%q cannot be read as a table: %v.", f.path, err)
	}
	if f.info != nil {
		f.size = f.info.Size()
	}
	return nil
}

func isGone(err error) bool { return err != nil && fault.From(err).Code == files.CodeFileNotFound }
