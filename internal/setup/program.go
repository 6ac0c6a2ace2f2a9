package setup

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/lazy"
)

// Locate sets the path by which agents are to start the program that is running from self.
//
// A program in the hands of npm or `go run` can be deleted at any time, so agents get a copy in Easel's own folder.
// Otherwise the one on the PATH is preferred if it leads to self, since a package manager's link outlives the
// version that it points to.
func (m *Machine) Locate(self string) (err error) {
	m.Program, m.Original = self, ""
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(filepath.Dir(self)), "/"), isPackageCache) {
		name := "easel"
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		m.Program, m.Original = filepath.Join(m.State, "bin", name), self
		return nil
	}
	onPath, _ := exec.LookPath("easel")
	a, errA := os.Stat(self)
	b, errB := os.Stat(onPath)
	if errA == nil && errB == nil && os.SameFile(a, b) {
		m.Program, err = filepath.Abs(onPath)
	}
	return err
}

// goCacheEntry matches the folder in which Go keeps a program, wherever GOCACHE is.
var goCacheEntry = lazy.Regexp(`^[0-9a-f]{64}-d$`)

func isPackageCache(folder string) bool {
	return folder == "node_modules" || strings.HasPrefix(folder, "go-build") || goCacheEntry().MatchString(folder)
}

// OffPath reports whether the program runs from a cache, and will leave no `easel` on the user's PATH. npx adds one while it runs.
func (m Machine) OffPath() bool {
	onPath, err := exec.LookPath("easel")
	return m.Original != "" && (err != nil || strings.Contains(filepath.ToSlash(onPath), "/node_modules/.bin/"))
}

// KeepProgram sees that [Machine.Program] is this version of Easel, as applying a [Plan] does.
func (m Machine) KeepProgram(ctx context.Context) error {
	for _, step := range m.programSteps() {
		if err := step.apply(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.Part, err)
		}
	}
	return nil
}

// programSteps must come before any step that hands the program's path to an agent.
func (m Machine) programSteps() []Step {
	if m.Original == "" || sameProgram(m.Original, m.Program) {
		return nil
	}
	return []Step{{Part: Program, Path: m.Program, apply: func(context.Context) error { return m.copyProgram() }}}
}

func sameProgram(original, kept string) bool {
	if _, err := exec.LookPath(kept); err != nil {
		return false
	}
	a, errA := os.ReadFile(original)
	b, errB := os.ReadFile(kept)
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// copyProgram replaces the copy, which agents may be running.
func (m Machine) copyProgram() error {
	data, err := os.ReadFile(m.Original)
	if err != nil {
		return fmt.Errorf("read Easel's own program: %w", err)
	}
	dir := filepath.Dir(m.Program)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		// A running program can be renamed there, but neither replaced nor deleted. A later setup deletes it.
		_ = os.Rename(m.Program, m.Program+"."+rand.Text()+".old")
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".old" {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
	if err := atomicfile.Write(m.Program, data, 0o755); err != nil {
		return err
	}
	return os.Chmod(m.Program, 0o755) // a copy that is replaced keeps its old permissions
}
