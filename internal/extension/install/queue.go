package install

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
)

const (
	maxPending  = 20
	pendingName = "pending.json"
	// installedName is what the record is renamed to, for running sessions to learn the outcome from.
	installedName = "installed.json"
	// leftoverAge is when such a record is removed, as is whatever a killed process left half-written.
	leftoverAge = time.Hour
)

// A Queue keeps the installations that wait for the user in one project. Several processes may share it.
type Queue struct {
	Home string // Easel's state folder
	// Scopes says whose view this is. A session does not see what is meant for another session alone.
	Scopes discover.Scopes
}

// A Pending is an installation that waits. Its JSON is stored, and sent to the page.
type Pending struct {
	Plan
	// Ticket names these very files: asking for the same extension again gives another.
	Ticket  string    `json:"ticket"`
	Digest  string    `json:"digest"`
	Project string    `json:"project"`
	Session string    `json:"session"`
	Asked   time.Time `json:"asked"`
}

func (q Queue) dir(ticket string) string {
	return filepath.Join(q.Home, "extensions", "pending", ticket)
}

// FilesDir returns the folder in which the user can read what waits.
func (q Queue) FilesDir(p Pending) string { return filepath.Join(q.dir(p.Ticket), "files") }

// List returns what waits, oldest first. It creates nothing, and is never nil.
func (q Queue) List() []Pending {
	list := []Pending{}
	children, _ := os.ReadDir(q.dir(""))
	for _, child := range children {
		var p Pending
		data, err := os.ReadFile(filepath.Join(q.dir(child.Name()), pendingName))
		if err != nil || json.Unmarshal(data, &p) != nil || p.Ticket != child.Name() || p.Project != q.Scopes.Project {
			continue // not ours, or still being written
		}
		if p.Location != discover.Session || q.Scopes.SessionID == "" || p.Session == q.Scopes.SessionID {
			list = append(list, p)
		}
	}
	slices.SortFunc(list, func(a, b Pending) int { return a.Asked.Compare(b.Asked) })
	return list
}

// Add stores a package until the user decides, in place of any that waits for the same folder.
func (q Queue) Add(pkg *Package) (Pending, error) {
	unlock, err := lock(q.Home)
	if err != nil {
		return Pending{}, err
	}
	defer unlock()
	q.sweep()
	waiting := q.List()
	earlier := slices.IndexFunc(waiting, func(p Pending) bool { return p.Dir == pkg.Dir })
	if earlier < 0 && len(waiting) >= maxPending {
		return Pending{}, fault.New(fault.LimitExceeded, "%d extensions wait for the user's decision already, which is the limit.", maxPending)
	}
	p := Pending{pkg.Plan, rand.Text(), pkg.bundle.Digest(), q.Scopes.Project, q.Scopes.SessionID, time.Now()}
	if err := q.store(p, pkg.bundle); err != nil {
		_ = os.RemoveAll(q.dir(p.Ticket)) // without its record it is never listed
		return Pending{}, fmt.Errorf("keep %s for the user's decision: %w", p.Name, err)
	}
	if earlier >= 0 {
		err = q.remove(waiting[earlier])
	}
	return p, err
}

func (q Queue) store(p Pending, b *bundle.Bundle) error {
	record, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(q.dir(p.Ticket), 0o700); err != nil {
		return err
	}
	if err := b.Write(q.FilesDir(p)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(q.dir(p.Ticket), pendingName), record, 0o600)
}

func (q Queue) remove(p Pending) error {
	if err := os.Remove(filepath.Join(q.dir(p.Ticket), pendingName)); err != nil {
		return err
	}
	return os.RemoveAll(q.dir(p.Ticket))
}

func (q Queue) sweep() {
	children, _ := os.ReadDir(q.dir(""))
	for _, child := range children {
		dir := q.dir(child.Name())
		if info, err := child.Info(); err == nil && time.Since(info.ModTime()) > leftoverAge && !exists(filepath.Join(dir, pendingName)) {
			_ = os.RemoveAll(dir) // the next sweep tries again
		}
	}
}

// Installed reports whether what has just left the queue did so by being installed.
func (q Queue) Installed(p Pending) bool {
	return exists(filepath.Join(q.dir(p.Ticket), installedName))
}

func (q Queue) find(ticket string) (Pending, error) {
	for _, p := range q.List() {
		if p.Ticket == ticket {
			return p, nil
		}
	}
	return Pending{}, fault.New(CodeNotPending, "This no longer waits: it was decided elsewhere, or a newer request took its place.")
}

// Read returns one of the files that wait.
func (q Queue) Read(ticket, path string) ([]byte, error) {
	p, err := q.find(ticket)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.Files, func(f bundle.Entry) bool { return f.Path == path }) {
		return nil, fault.New(fault.InvalidArgument, "%s has no file %q.", p.Name, path)
	}
	return os.ReadFile(filepath.Join(q.FilesDir(p), path))
}

// Decide installs what waits under a ticket, or discards it. If installing fails, it goes on waiting.
func (q Queue) Decide(ticket string, install bool) error {
	unlock, err := lock(q.Home)
	if err != nil {
		return err
	}
	defer unlock()
	p, err := q.find(ticket)
	if err != nil {
		return err
	}
	if !install {
		return q.remove(p)
	}
	if err := q.install(p); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(q.dir(ticket), pendingName), filepath.Join(q.dir(ticket), installedName)); err != nil {
		return err
	}
	return os.RemoveAll(q.FilesDir(p))
}

func (q Queue) install(p Pending) error {
	listed := map[string]bool{}
	for _, f := range p.Files {
		listed[f.Path] = true
	}
	// A file manager or an editor leaves files of its own in a folder that the user looks through.
	b, _, err := bundle.Read(q.FilesDir(p), bundle.Filter{Skip: func(path string, folder bool) bool { return !folder && !listed[path] }})
	if err != nil {
		return fmt.Errorf("read the files of %s: %w", p.Name, err)
	}
	if b.Digest() != p.Digest {
		return fault.New(bundle.CodeRefused, "The files of %s have changed since they were fetched. Decline it, and install it anew.", p.Name)
	}
	// The user agreed to a replacement only if they were shown one.
	return (&Package{p.Plan, b, p.Replaces}).place(q.Home)
}
