package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/store"
)

// RemoveSession deletes one of the project's sessions, with its workspace and logs.
func RemoveSession(opts Options, name string) error {
	list, err := opts.Project.List()
	if err == nil {
		err = opts.Project.Remove(name)
	}
	if i := slices.IndexFunc(list, func(l store.Listing) bool { return l.Name == name }); err == nil && i >= 0 {
		return removeFilesOf(opts, list[i])
	}
	return err
}

// removeFilesOf deletes the workspace and logs of a session that is gone, unless a copy of it still has them.
func removeFilesOf(opts Options, gone store.Listing) error {
	list, err := opts.Project.List()
	if err != nil || gone.ID == "" || slices.ContainsFunc(list, func(l store.Listing) bool { return l.ID == gone.ID }) {
		return err
	}
	return removeFiles(opts.Extensions, gone.ID)
}

func removeListed(opts Options, l store.Listing) error {
	if err := opts.Project.RemoveListed(l); err != nil {
		return err
	}
	return removeFilesOf(opts, l)
}

// Prune deletes the project's stopped sessions that were last used longer ago than age, or with dryRun only finds
// them. One that it cannot read is kept, and is returned with the reason in its Err.
func Prune(opts Options, age time.Duration, dryRun bool) (old []store.Listing, err error) {
	list, err := opts.Project.List()
	for _, l := range list {
		if l.Running || time.Since(l.Used) <= age {
			continue
		}
		if l.Err == nil {
			_, l.Err = opts.Project.Kinds(l.Name)
		}
		if l.Err == nil && !dryRun {
			if failure := removeListed(opts, l); inUse(failure) {
				continue
			} else if failure != nil {
				err = errors.Join(err, fmt.Errorf("prune %s: %w", l.Name, failure))
				continue
			}
		}
		old = append(old, l)
	}
	return old, err
}

func inUse(err error) bool {
	return errors.Is(err, store.ErrRunning) || errors.Is(err, store.ErrChanged)
}

// dropEmpty deletes the unnamed sessions that hold nothing and that no tab can be waiting for: the one called
// unwatched, and those that the next start would not take up.
func dropEmpty(opts Options, unwatched string) {
	list, _ := opts.Project.List() // they are tried again at the next exit
	var chatSeen bool
	for _, l := range list {
		if l.Running || l.Err != nil {
			continue
		}
		agentID, isChat := chat.Owner(opts.Project, l.Name)
		// The next chat takes over the links of the latest, however old that is.
		awaited := l.Resumable() || isChat && !chatSeen
		chatSeen = chatSeen || isChat && l.Name != unwatched
		if l.Named() || agentID != "" || awaited && l.Name != unwatched {
			continue
		}
		// A chat has a record of its conversation before anything is said.
		if kinds, err := opts.Project.Kinds(l.Name); err != nil || len(kinds) > 1 || len(kinds) == 1 && !isChat {
			continue
		}
		if saved, err := os.ReadDir(workspaceDir(opts.Extensions, l.ID)); len(saved) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := removeListed(opts, l); err != nil && !inUse(err) {
			slog.Warn("an empty session was not deleted", "session", l.Name, "error", err)
		}
	}
}

// watched reports whether a tab shows the session, or may be about to come back to it.
func (s *OpenSession) watched() bool {
	s.mu.Lock()
	expected := s.store.Resumed() && time.Now().Before(s.tabsBy)
	s.mu.Unlock()
	now, cancel := context.WithCancel(s.ctx)
	cancel()
	return expected || s.Session.AwaitPage(now)
}
