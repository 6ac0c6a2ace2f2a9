package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var errEnded = errors.New("it has ended, and can only be read")

// Home returns the folder that holds all of Easel's state.
func (p Project) Home() string { return filepath.Dir(p.StateDir()) }

// Everywhere returns the sessions of every project, apart from those that cannot be read.
func (p Project) Everywhere() (all []Located) {
	projects, _ := p.All() // what cannot be listed cannot be opened either
	for _, project := range projects {
		list, _ := project.List()
		for _, l := range list {
			if l.Err == nil {
				all = append(all, Located{project, l})
			}
		}
	}
	return all
}

// Find looks in every project for the session with an id or an address. Of those that share an address, it returns the one that
// is running, or else the latest.
func (p Project) Find(key string) (found Located, ok bool) {
	for _, l := range p.Everywhere() {
		if (l.ID == key || l.Address() == key) && (!ok || l.Running || !found.Running && l.Used.After(found.Used)) {
			found, ok = l, true
		}
	}
	return found, ok
}

// Unchanged reports whether a session that had ended when it was listed is still as it was then.
func (p Project) Unchanged(l Listing) bool {
	stat, err := os.Stat(filepath.Join(p.dirOf(l.Name), infoFile))
	return err == nil && stat.ModTime().Equal(l.Used) && !running(p.dirOf(l.Name))
}

// Read is [Project.Open] with no lock, for a store that refuses every change and need not be closed.
func (p Project) Read(name string) (_ *Store, err error) {
	s := &Store{dir: p.dirOf(name), resumed: true, readOnly: true}
	if s.info, err = readInfo(s.dir); err == nil {
		s.loaded, err = readRecords(filepath.Join(s.dir, dbFile))
	}
	if err != nil {
		return nil, fmt.Errorf("read session %q: %w", name, err)
	}
	return s, nil
}

// ReadOnly reports whether the store comes from [Project.Read].
func (s *Store) ReadOnly() bool { return s.readOnly }
