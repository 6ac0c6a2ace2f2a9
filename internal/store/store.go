package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// A Record is one stored value. Its kind belongs to the package that writes it.
type Record struct {
	Kind, ID string
	// Data is JSON. In a commit, nil deletes the record.
	Data []byte
}

// A Store is one session, locked by this process. It is safe for concurrent use.
type Store struct {
	dir      string
	resumed  bool
	readOnly bool

	mu      sync.Mutex
	info    Info
	lock    *flock.Flock // nil until the session exists on disk
	db      *database    // nil until the first commit
	loaded  map[string][]Record
	touched time.Time
	listed  string // its file among the running sessions
	closed  bool
}

var errClosed = errors.New("the session is closed")

func (p Project) blank(name string) *Store {
	return &Store{dir: p.dirOf(name), info: newInfo(name, p.Root)}
}

func (s *Store) load() error {
	lock, err := acquire(s.dir)
	if err != nil {
		return err
	}
	if s.info, err = readInfo(s.dir); err == nil {
		s.loaded, err = readRecords(filepath.Join(s.dir, dbFile))
	}
	if err != nil {
		return errors.Join(err, lock.Close())
	}
	s.lock, s.resumed = lock, true
	return nil
}

// Dir returns the session's folder, which may not exist yet.
func (s *Store) Dir() string { return s.dir }

// Resumed reports whether the session was on disk when it was opened.
func (s *Store) Resumed() bool { return s.resumed }

// Stored reports whether the session is on disk.
func (s *Store) Stored() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lock != nil
}

// Info returns the session's description.
func (s *Store) Info() Info {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.info
}

// Load calls decode with each record of a kind that the session had when it was opened, in the order of
// their first commits. It then lets go of them, so it works once for each kind.
func (s *Store) Load(kind string, decode func(data []byte) error) error {
	s.mu.Lock()
	records := s.loaded[kind]
	delete(s.loaded, kind)
	s.mu.Unlock()
	for _, r := range records {
		if err := decode(r.Data); err != nil {
			return damaged(filepath.Join(s.dir, dbFile), fmt.Sprintf("%s %q: %v", kind, r.ID, err))
		}
	}
	return nil
}

// Commit writes all of the records or none.
func (s *Store) Commit(records ...Record) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.openForWriting()
	if err == nil {
		err = s.db.commit(records)
	}
	if err != nil {
		return fmt.Errorf("save session %q in %s: %w", s.info.Name, s.dir, err)
	}
	s.touch()
	return nil
}

// openForWriting makes the session ready for a commit that will be found again.
func (s *Store) openForWriting() (err error) {
	if err := s.create(); err != nil {
		return err
	}
	// Writing to a deleted file succeeds, and nothing of it would be there after a restart.
	path := filepath.Join(s.dir, dbFile)
	file, _ := os.Stat(path)
	if !exists(filepath.Join(s.dir, infoFile)) || s.db != nil && !os.SameFile(file, s.db.file) {
		return errors.New("its files were deleted while it was running; start Easel again to go on in a new session")
	}
	if s.info.Format < Format {
		if err := writeInfo(s.dir, s.info); err != nil {
			return err
		}
		s.info.Format = Format
	}
	if s.db == nil {
		s.db, err = openDatabase(path)
	}
	return err
}

// TakeLinks gives the session the port and the page's tokens of another, so that the links and open tabs of
// that one lead to this one. The caller's token stays its own.
func (s *Store) TakeLinks(other Info) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	info := s.info
	info.Port, info.Tokens.Owner, info.Tokens.Viewer = other.Port, other.Tokens.Owner, other.Tokens.Viewer
	return s.saveInfo(info)
}

// RenewLinks gives the session links of its own.
func (s *Store) RenewLinks() error {
	fresh := newInfo("", "")
	fresh.Port = s.Info().Port
	return s.TakeLinks(fresh)
}

// SetPort records where this process serves the page.
func (s *Store) SetPort(port int, origin string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lock != nil && s.info.Port == port && s.info.Origin == origin && s.info.Process == os.Getpid() {
		return nil
	}
	info := s.info
	info.Port, info.Origin, info.Process = port, origin, os.Getpid()
	return s.saveInfo(info)
}

// AddConversation records that the session serves a conversation. It does not by itself bring the
// session into being.
func (s *Store) AddConversation(id string) error {
	const kept = 20
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.info.Conversations, id) {
		return nil
	}
	ids := slices.Concat(s.info.Conversations, []string{id})
	info := s.info
	info.Conversations = ids[max(0, len(ids)-kept):]
	if s.lock == nil {
		s.info = info
		return nil
	}
	return s.saveInfo(info)
}

// SetParent records the agent's process that has started this Easel. It does not by itself bring the session into being.
func (s *Store) SetParent(pid int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	info := s.info
	info.Parent = pid
	if s.lock == nil || s.info.Parent == pid {
		s.info = info
		return nil
	}
	return s.saveInfo(info)
}

// Close releases the session. Closing twice is harmless.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	_ = os.Remove(s.listed) // whoever lists them removes what is left
	var err error
	if s.db != nil {
		err = s.db.close()
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
	}
	return err
}

// saveInfo replaces the description. If that fails the old one stays, so that a retry writes again.
func (s *Store) saveInfo(info Info) error {
	old, existed := s.info, s.lock != nil
	s.info = info
	err := s.create()
	if err == nil && existed {
		err = writeInfo(s.dir, s.info)
	}
	if err != nil {
		s.info = old
		return fmt.Errorf("save session %q in %s: %w", s.info.Name, s.dir, err)
	}
	return nil
}

// create makes the session's folder and takes its lock, unless that is done.
func (s *Store) create() error {
	if s.closed {
		return errClosed
	}
	if s.readOnly {
		return errEnded
	}
	if s.lock != nil {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	lock, err := acquire(s.dir)
	if err != nil {
		return err
	}
	if exists(filepath.Join(s.dir, infoFile)) {
		err = errors.New("another process has since made a session of this name; start Easel again to take it up")
	} else {
		err = writeInfo(s.dir, s.info)
	}
	if err != nil {
		return errors.Join(err, lock.Close())
	}
	s.lock = lock
	return nil
}

// touch marks the session as used, which is the time of its session.json.
func (s *Store) touch() {
	if now := time.Now(); now.Sub(s.touched) > 100*time.Millisecond {
		s.touched = now
		_ = os.Chtimes(filepath.Join(s.dir, infoFile), now, now) // at worst the session looks older than it is
	}
}
