package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ErrChanged is returned when a session has been used since it was listed.
var ErrChanged = errors.New("it has been used in the meantime")

// Remove deletes a session that is not running, even one that cannot be opened.
func (p Project) Remove(name string) error {
	return p.remove(name, func(string) bool { return true })
}

// RemoveListed deletes a session if it is still as it was listed.
func (p Project) RemoveListed(l Listing) error {
	return p.remove(l.Name, func(dir string) bool {
		stat, err := os.Stat(filepath.Join(dir, infoFile))
		return err == nil && stat.ModTime().Equal(l.Used)
	})
}

func (p Project) remove(name string, unchanged func(dir string) bool) error {
	if err := checkName(name); err != nil {
		return err
	}
	dir := p.dirOf(name)
	if !exists(dir) {
		return fmt.Errorf("this project has no session %q", name)
	}
	lock, err := acquire(dir)
	if err == nil && !unchanged(dir) {
		err = errors.Join(ErrChanged, lock.Close())
	}
	if err != nil {
		return fmt.Errorf("remove session %q: %w", name, err)
	}
	// Without these files the session is gone for others, so the lock, which Windows will not delete
	// while it is held, can go next.
	err = errors.Join(os.RemoveAll(filepath.Join(dir, dbFile)), os.RemoveAll(filepath.Join(dir, infoFile)), lock.Close())
	err = errors.Join(err, os.RemoveAll(dir))
	_ = os.Remove(filepath.Dir(dir)) // the project's folder, unless it has more in it
	return err
}

// Kinds returns the kinds of record that a stopped session has. It fails unless that is certain.
func (p Project) Kinds(name string) (kinds []string, err error) {
	path := filepath.Join(p.dirOf(name), dbFile)
	if size(path) == 0 {
		_, err := readRecords(path)
		return nil, err
	}
	db, err := connectReader(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var format int
	if err := db.QueryRow(`PRAGMA user_version`).Scan(&format); err != nil {
		return nil, err
	} else if format > Format {
		return nil, newerFormat(path, format)
	}
	rows, err := db.Query(`SELECT DISTINCT kind FROM records`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var kind string
		if err := rows.Scan(&kind); err != nil {
			return nil, err
		}
		kinds = append(kinds, kind)
	}
	return kinds, rows.Err()
}
