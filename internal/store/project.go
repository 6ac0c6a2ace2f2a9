// Package store keeps sessions on disk.
//
// Each session has a folder of its own, private to the user and made on the first write: session.json
// says what it is and how to reach it, session.db holds its records, and a lock marks it as running.
// A commit that has returned survives the death of the process. A session that is damaged, or was
// written by a newer Easel, is refused with the reason and left byte for byte as it was.
package store

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ErrRunning is returned when another process has the session open.
var ErrRunning = errors.New("it is running in another process")

// resumeWindow is how long after its last use a session is still taken up without being named.
const resumeWindow = 12 * time.Hour

// A Project is the sessions of one folder.
type Project struct {
	// Root is the user's folder.
	Root string
	dir  string
}

var (
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
	validName    = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?$`)
)

// NewProject returns the project at root, whose sessions are kept under home. It touches no file.
func NewProject(home, root string) Project {
	slug := unsafeInName.ReplaceAllString(filepath.Base(root), "-")
	sum := sha256.Sum256([]byte(root))
	return Project{Root: root, dir: filepath.Join(home, "projects", fmt.Sprintf("%.40s-%x", slug, sum[:6]))}
}

// StateDir returns the folder that holds the sessions of every project.
func (p Project) StateDir() string { return filepath.Dir(p.dir) }

// A Listing describes a stored session.
type Listing struct {
	Info
	Used    time.Time
	Running bool
	// Err says why Info, apart from the name, could not be read.
	Err error
}

// List returns the project's sessions, the last used first.
func (p Project) List() ([]Listing, error) {
	folders, err := os.ReadDir(p.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	var list []Listing
	for _, folder := range folders {
		dir := filepath.Join(p.dir, folder.Name())
		stat, err := os.Stat(filepath.Join(dir, infoFile))
		if err != nil {
			continue // not a session, or not yet
		}
		l := Listing{Used: stat.ModTime(), Running: running(dir)}
		l.Info, l.Err = readInfo(dir)
		l.Name = folder.Name()
		list = append(list, l)
	}
	slices.SortFunc(list, func(a, b Listing) int { return b.Used.Compare(a.Used) })
	return list, nil
}

// Resumable reports whether the session may be taken up without being named: it is recent, and not running.
func (l Listing) Resumable() bool { return !l.Running && time.Since(l.Used) <= resumeWindow }

// Peek returns a session's records of one kind, whether or not it is running. One that cannot be read has none.
func (p Project) Peek(name, kind string) []Record {
	path := filepath.Join(p.dir, name, dbFile)
	if size(path) == 0 {
		return nil
	}
	db, err := connectReader(path)
	if err != nil {
		return nil
	}
	defer db.Close()
	records, _ := selectRecords(db, kind) // opening the session says what is wrong with it
	return records[kind]
}

// ByConversation returns the name of the latest session that served a conversation and is not
// running, or else "".
func (p Project) ByConversation(id string) string {
	list, _ := p.List()
	for _, l := range list {
		if !l.Running && slices.Contains(l.Conversations, id) {
			return l.Name
		}
	}
	return ""
}

// New returns an empty session with a name of its own.
func (p Project) New() *Store {
	return p.blank(time.Now().Format("2006-01-02-") + strings.ToLower(rand.Text()[:4]))
}

// Open locks and reads the named session, or returns an empty one if there is none of that name.
func (p Project) Open(name string) (*Store, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	s := p.blank(name)
	if !exists(filepath.Join(s.dir, infoFile)) && !exists(filepath.Join(s.dir, dbFile)) {
		return s, nil
	}
	if err := s.load(); err != nil {
		return nil, fmt.Errorf("open session %q: %w", name, err)
	}
	return s, nil
}

// Remove deletes a session that is not running, even one that cannot be opened.
func (p Project) Remove(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	dir := filepath.Join(p.dir, name)
	if !exists(dir) {
		return fmt.Errorf("this project has no session %q", name)
	}
	lock, err := acquire(dir)
	if err != nil {
		return fmt.Errorf("remove session %q: %w", name, err)
	}
	// Without these files the session is gone for others, so the lock, which Windows will not delete
	// while it is held, can go next.
	err = errors.Join(os.RemoveAll(filepath.Join(dir, dbFile)), os.RemoveAll(filepath.Join(dir, infoFile)), lock.Close())
	return errors.Join(err, os.RemoveAll(dir))
}

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("session name %q must be 1 to 64 letters, digits, '-', '_' or '.', and start with a letter or digit", name)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
