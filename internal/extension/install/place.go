package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/realpath"
)

// occupied reports whether dir holds more than artifacts. It fails if that cannot, or may not, be replaced.
func occupied(dir string, force bool) (bool, error) {
	siblings, _ := os.ReadDir(filepath.Dir(dir))
	for _, sibling := range siblings {
		if name := sibling.Name(); name != filepath.Base(dir) && strings.EqualFold(name, filepath.Base(dir)) {
			return false, fault.New(CodeExists, "%s differs only in case from %s beside it. Use that name to replace it, or another.", dir, name)
		}
	}
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if !info.IsDir() || exists(filepath.Join(dir, ".git")) {
		return false, fault.New(CodeExists,
			"%s is a link, a file or a git checkout, which Easel never replaces. Remove it, or choose another name.", dir)
	}
	children, err := os.ReadDir(dir)
	taken := slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() != bundle.Artifacts })
	if taken && !force {
		return true, fault.New(CodeExists,
			"%s already exists. Choose another name, or replace it with force (--force), which keeps its data.", dir)
	}
	return taken, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Install puts the extension in its folder, with the user's consent to run it. Home is Easel's state folder.
func (p *Package) Install(home string) error {
	unlock, err := lock(home)
	if err != nil {
		return err
	}
	defer unlock()
	return p.place(home)
}

// lock keeps other installations waiting, in this process and in others.
func lock(home string) (unlock func(), err error) {
	l := flock.New(filepath.Join(home, "extensions", "install.lock"))
	if err = os.MkdirAll(filepath.Dir(l.Path()), 0o700); err == nil {
		err = l.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("lock the extensions: %w", err)
	}
	return func() { l.Close() }, nil
}

func (p *Package) place(home string) (err error) {
	if err := os.MkdirAll(filepath.Dir(p.Dir), 0o777); err != nil {
		return fmt.Errorf("install %s: %w", p.Name, err)
	}
	parent, err := realpath.Of(filepath.Dir(p.Dir)) // trust is kept by real path
	if err != nil {
		return fmt.Errorf("install %s: %w", p.Name, err)
	}
	s := newSwap(parent, p.Name)
	if err := s.cleanUp(); err != nil {
		return err
	}
	if _, err := occupied(s.dir, p.force); err != nil {
		return err
	}
	if err := p.sortLeftovers(home); err != nil {
		return fmt.Errorf("install %s: %w", p.Name, err)
	}
	defer func() { err = errors.Join(err, s.cleanUp()) }()
	if err := s.prepare(p.bundle, p.Keeps); err != nil {
		return fmt.Errorf("install %s: %w", p.Name, err)
	}
	// Secrets and rights were granted to the code that was here before.
	trust := discover.TrustStore{Home: home}
	if err := trust.Update((*discover.Consent).Revoke, s.dir); err != nil {
		return err
	}
	if err := s.commit(); err != nil {
		return fmt.Errorf("install %s: %w", p.Name, err)
	}
	if p.Location == discover.Project {
		err = trust.TrustFolder(s.dir)
	}
	return errors.Join(err, p.writeReceipt(home))
}

// A swap exchanges a folder by renames alone. It works beside the folder, to be on the same disk, and
// too deep for discovery to see.
type swap struct{ dir, work, next, last string }

func newSwap(parent, name string) swap {
	work := filepath.Join(parent, ".installing-"+name)
	return swap{filepath.Join(parent, name), work, filepath.Join(work, "swap", "next"), filepath.Join(work, "swap", "last")}
}

// keptList names the paths that move from the old folder to the new, so that another process can undo the swap.
const keptList = "kept"

func (s swap) prepare(b *bundle.Bundle, keeps []string) error {
	if err := os.MkdirAll(filepath.Dir(s.next), 0o777); err != nil {
		return err
	}
	if err := b.Write(s.next); err != nil {
		return err
	}
	for _, name := range keeps { // the source's version of a file that the extension has written to
		if err := os.RemoveAll(filepath.Join(s.next, name)); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(filepath.Dir(s.next), keptList), []byte(strings.Join(keeps, "\x00")), 0o600)
}

// moveKept moves what is kept from one side of the swap to the other, unless it is there already.
func (s swap) moveKept(from, to string) error {
	root, err := os.OpenRoot(filepath.Dir(s.next))
	if err != nil {
		return err
	}
	defer root.Close()
	list, err := root.ReadFile(keptList)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range append(strings.Split(string(list), "\x00"), bundle.Artifacts) {
		source, target := filepath.Join(filepath.Base(from), name), filepath.Join(filepath.Base(to), name)
		if !exists(filepath.Join(from, name)) || exists(filepath.Join(to, name)) {
			continue
		}
		if err := errors.Join(root.MkdirAll(filepath.Dir(target), 0o777), root.Rename(source, target)); err != nil {
			return err
		}
	}
	return nil
}

func (s swap) commit() error {
	if err := move(s.dir, s.last); err != nil {
		return err
	}
	if err := s.moveKept(s.last, s.next); err != nil {
		return err
	}
	return os.Rename(s.next, s.dir)
}

// cleanUp removes what is left of a swap. One that did not finish, even in a process that was killed, is undone first.
func (s swap) cleanUp() error {
	for _, dir := range []string{s.work, filepath.Dir(s.next), s.next, s.last} {
		// A cloned project could bring these as links, to have files moved or removed elsewhere.
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is in the way; remove it", s.work)
		}
	}
	if exists(s.next) && exists(s.last) {
		err := s.moveKept(s.next, s.last)
		if err == nil {
			err = os.Rename(s.last, s.dir)
		}
		if err != nil {
			return fmt.Errorf("put back the earlier extension, whose files are safe in %s: %w", s.work, err)
		}
	}
	return os.RemoveAll(s.work)
}

// move renames what may not exist.
func move(from, to string) error {
	if !exists(from) {
		return nil
	}
	return os.Rename(from, to)
}
