package store

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	statusFile = "status.json"
	// runningDir, in Easel's home, has a file with the folder of each running session, so that they are found without
	// looking at all the others.
	runningDir = "running"
)

// SetStatus says how a stored session is getting on, for other processes to read with [Project.Status]. From then on it is
// among [Project.Running]. A status is only derived from the session, so it is not flushed to the disk.
func (s *Store) SetStatus(status []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.lock == nil {
		return nil
	}
	if err := replace(filepath.Join(s.dir, statusFile), status); err != nil || s.listed != "" {
		return err
	}
	dir := filepath.Join(projectOf(s.dir).Home(), runningDir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	s.listed = filepath.Join(dir, rand.Text())
	return replace(s.listed, []byte(s.dir))
}

const unfinished = ".new"

func replace(path string, data []byte) error {
	return errors.Join(os.WriteFile(path+unfinished, data, 0o600), robustio.Rename(path+unfinished, path))
}

// projectOf returns the project that has a session's folder, but not its root.
func projectOf(sessionDir string) Project {
	dir := filepath.Dir(sessionDir)
	return Project{dir: dir, dirs: []string{dir}}
}

// Status returns what a session was last given with [Store.SetStatus], or nil.
func (p Project) Status(name string) []byte {
	status, _ := robustio.ReadFile(filepath.Join(p.dirOf(name), statusFile))
	return status
}

// Status is [Project.Status] for this session.
func (s *Store) Status() []byte { return projectOf(s.dir).Status(filepath.Base(s.dir)) }

// A Located is a session of any project.
type Located struct {
	In Project
	Listing
}

// Running returns the running sessions of every project that have set a status.
func (p Project) Running() (running []Located) {
	dir := filepath.Join(p.Home(), runningDir)
	files, _ := os.ReadDir(dir)
	seen := map[string]bool{}
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		sessionDir, err := os.ReadFile(path)
		if err != nil || filepath.Ext(path) == unfinished || seen[string(sessionDir)] {
			continue
		}
		seen[string(sessionDir)] = true
		if l, ok := listingOf(string(sessionDir)); ok && l.Running {
			in := projectOf(string(sessionDir))
			in.Root = l.Project
			running = append(running, Located{in, l})
		} else {
			_ = os.Remove(path) // its process was killed
		}
	}
	return running
}
