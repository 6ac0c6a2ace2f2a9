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
			"%s already exists. Choose another name, or replace it with force (--force), which keeps its artifacts folder.", dir)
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
	parent, err := filepath.EvalSymlinks(filepath.Dir(p.Dir)) // trust is kept by real path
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
	defer func() { err = errors.Join(err, s.cleanUp()) }()
	if err := s.prepare(p.bundle); err != nil {
		return fmt.Errorf("install %s: %w", p.Name, err)
	}
	// Secrets and rights were granted to the code that was here before.
	trust := discover.TrustStore{Home: home}
	if err := trust.Update(func(c *discover.Consent) { *c = discover.Consent{Trusted: c.Trusted} }, s.dir); err != nil {
		return err
	}
	if err := s.commit(); err != nil {
		return fmt.Errorf("install %s: %w", p.Name, err)
	}
	if p.Location == discover.Project {
		return trust.Trust(s.dir)
	}
	return nil
}

// A swap exchanges a folder by renames alone. It works beside the folder, to be on the same disk, and
// too deep for discovery to see.
type swap struct{ dir, work, next, last string }

func newSwap(parent, name string) swap {
	work := filepath.Join(parent, ".installing-"+name)
	return swap{filepath.Join(parent, name), work, filepath.Join(work, "swap", "next"), filepath.Join(work, "swap", "last")}
}

func (s swap) prepare(b *bundle.Bundle) error {
	if err := os.MkdirAll(filepath.Dir(s.next), 0o777); err != nil {
		return err
	}
	return b.Write(s.next)
}

func (s swap) commit() error {
	if err := move(s.dir, s.last); err != nil {
		return err
	}
	if err := move(filepath.Join(s.last, bundle.Artifacts), filepath.Join(s.next, bundle.Artifacts)); err != nil {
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
		err := move(filepath.Join(s.next, bundle.Artifacts), filepath.Join(s.last, bundle.Artifacts))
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
