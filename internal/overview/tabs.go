package overview

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Files in Easel's home tell a new session whether it needs a tab of its own. The lock is held, shared, for each tab that
// has the list. The mark stays when Easel ends under a tab, which then comes back by itself. Trying the lock takes it, so
// those who try take turns under a second one, or each would take the other for a tab.
const tabLock, tabMark, tabProbe = "tab.lock", "tab.mark", "tab-probe.lock"

const tabCheckInterval = 50 * time.Millisecond

func (s *Service) path(name string) string { return filepath.Join(s.Project.Home(), name) }

// TabOpened notes a tab that has the list. The caller must call gone, and say whether the user closed it.
func (s *Service) TabOpened() (gone func(closed bool), err error) {
	lock := flock.New(s.path(tabLock))
	if err := errors.Join(lock.RLock(), os.WriteFile(s.path(tabMark), nil, 0o600)); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func(closed bool) {
		_ = lock.Close()
		if closed {
			s.forgetTabs()
		}
	}, nil
}

// unlessTab does something if no tab has the list, and reports whether one has.
func (s *Service) unlessTab(do func()) (open bool) {
	probe := flock.New(s.path(tabProbe))
	defer probe.Close()
	if probe.Lock() != nil {
		return false
	}
	lock := flock.New(s.path(tabLock))
	defer lock.Close()
	free, err := lock.TryLock()
	if free {
		do()
	}
	return err == nil && !free
}

func (s *Service) forgetTabs() (open bool) {
	return s.unlessTab(func() { _ = os.Remove(s.path(tabMark)) })
}

// TabExpected reports whether a tab has the list, or had it when Easel ended.
func (s *Service) TabExpected() bool {
	_, err := os.Stat(s.path(tabMark))
	return err == nil
}

// AwaitTab reports whether a tab has the list. It waits for one, until ctx ends, only if one is expected back.
func (s *Service) AwaitTab(ctx context.Context) bool {
	if !s.TabExpected() {
		return false
	}
	for tick := time.Tick(tabCheckInterval); !s.unlessTab(func() {}); {
		select {
		case <-tick:
		case <-ctx.Done():
			return s.forgetTabs()
		}
	}
	return true
}
