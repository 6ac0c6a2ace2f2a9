package store

import (
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A running session holds its lock exclusively. One that only asks takes it shared, for an instant,
// so asking never makes a starting process believe that the session is taken.

func lockOf(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "lock")) }

func running(dir string) bool {
	lock := lockOf(dir)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func acquire(dir string) (*flock.Flock, error) {
	lock := lockOf(dir)
	for range 1000 {
		if ok, err := lock.TryLock(); ok || err != nil {
			return lock, err
		}
		if running(dir) {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return nil, ErrRunning
}
