// Package store keeps sessions on disk.
//
// Each session has a folder of its own, private to the user and made on the first write: session.json
// says what it is and how to reach it, session.db holds its records, and a lock marks it as running.
// A commit that has returned survives the death of the process. A session that is damaged, or was
// written by a newer Easel, is refused with the reason and left byte for byte as it was.
package store

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/lazy"
)

// ErrRunning is returned when another process has the session open.
var ErrRunning = errors.New("it is running in another process")

// resumeWindow is how long after its last use a session is still taken up without being named.
const resumeWindow = 12 * time.Hour

// A Project is the sessions of one folder.
type Project struct {
	// Root is the user's folder.
	Root string
	// dir takes new sessions, and dirs are where stored ones are looked for, in order.
	dir  string
	dirs []string
}

var (
	unsafeInName = lazy.Regexp(`[^A-Za-z0-9._-]+`)
	validName    = lazy.Regexp(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?$`)
	reviewName   = lazy.Regexp(`^review-.*-[0-9a-f]{8}$`)
	madeUpName   = lazy.Regexp(`^\d{4}-\d\d-\d\d-[a-z2-7]{4}$`)
)

// NewProject returns the project at root, whose sessions are kept under home. It touches no file.
func NewProject(home, root string) Project {
	slug := unsafeInName().ReplaceAllString(filepath.Base(root), "-")
	sum := sha256.Sum256([]byte(root))
	dir := filepath.Join(home, "projects", fmt.Sprintf("%.40s-%x", slug, sum[:6]))
	return Project{Root: root, dir: dir, dirs: []string{dir}}
}

// All returns every project that has sessions under the same home as this one, even if its folder is gone.
func (p Project) All() (all []Project, err error) {
	folders, err := os.ReadDir(p.StateDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list projects: %w", err)
	}
	for _, folder := range folders {
		if dir := filepath.Join(p.StateDir(), folder.Name()); folder.IsDir() {
			all = append(all, Project{Root: cmp.Or(rootOf(dir), folder.Name()), dir: dir, dirs: []string{dir}})
		}
	}
	return all, nil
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
	var list []Listing
	for _, parent := range p.dirs {
		folders, err := os.ReadDir(parent)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("list sessions: %w", err)
		}
		for _, folder := range folders {
			dir := filepath.Join(parent, folder.Name())
			if l, ok := listingOf(dir); ok && dir == p.dirOf(l.Name) { // or else it is behind another of its name
				list = append(list, l)
			}
		}
	}
	slices.SortFunc(list, func(a, b Listing) int { return b.Used.Compare(a.Used) })
	return list, nil
}

// listingOf reports false for a folder that is not a session, or not yet.
func listingOf(dir string) (l Listing, ok bool) {
	stat, err := os.Stat(filepath.Join(dir, infoFile))
	if err != nil {
		return Listing{}, false
	}
	l = Listing{Used: stat.ModTime(), Running: running(dir)}
	l.Info, l.Err = readInfo(dir)
	l.Name = filepath.Base(dir)
	return l, true
}

// Resumable reports whether the session may be taken up without being named: it is recent, and not running.
func (l Listing) Resumable() bool { return !l.Running && time.Since(l.Used) <= resumeWindow }

// Named reports whether the user chose the session's name.
func (l Listing) Named() bool { return !madeUpName().MatchString(l.Name) }

// ReviewName returns the name of the session in which a subject is reviewed with no agent. The label is for people.
func ReviewName(label, subject string) string {
	return fmt.Sprintf("review-%.40s-%.4x", unsafeInName().ReplaceAllString(label, "-"), sha256.Sum256([]byte(subject)))
}

// ForReview reports whether the session has a [ReviewName], and so is no agent's to take up.
func (i Info) ForReview() bool { return reviewName().MatchString(i.Name) }

// Peek returns a session's records of some kinds, whether or not it is running. One that cannot be read has none.
func (p Project) Peek(name string, kinds ...string) (all []Record) {
	path := filepath.Join(p.dirOf(name), dbFile)
	if size(path) == 0 {
		return nil
	}
	db, err := connectReader(path)
	if err != nil {
		return nil
	}
	defer db.Close()
	for _, kind := range kinds {
		records, _ := selectRecords(db, kind) // opening the session says what is wrong with it
		all = append(all, records[kind]...)
	}
	return all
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

func checkName(name string) error {
	if !validName().MatchString(name) {
		return fmt.Errorf("session name %q must be 1 to 64 letters, digits, '-', '_' or '.', and start with a letter or digit", name)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
