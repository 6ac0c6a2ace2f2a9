package watch

import (
	"io/fs"
	"slices"
	"time"

	"github.com/easel/easel/internal/files"
)

// Files returns a probe that reports when one of the files is written, replaced, removed or made.
func Files(folders files.Folders, paths ...string) Probe {
	stat := func() (infos []fs.FileInfo) {
		for _, path := range paths {
			infos = append(infos, folders.Stat(path))
		}
		return infos
	}
	last := stat()
	return func() bool {
		before := last
		last = stat()
		return !slices.EqualFunc(before, last, files.Unchanged)
	}
}

// ThenQuiet returns a probe that reports what p does, and once more when p has been quiet for a while, from the
// start too.
func (p Probe) ThenQuiet(quiet time.Duration) Probe {
	due := time.Now().Add(quiet)
	return func() bool {
		if p() {
			due = time.Now().Add(quiet)
			return true
		}
		if due.IsZero() || time.Now().Before(due) {
			return false
		}
		due = time.Time{}
		return true
	}
}
