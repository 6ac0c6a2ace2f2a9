// Package files decides which files a surface may show, and opens them. No other package opens a path
// that an agent has named.
package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/easel/easel/internal/fault"
)

// Codes of the errors about a file that a surface names.
const (
	CodeFileNotFound   = "file_not_found"
	CodeFileNotAllowed = "file_not_allowed"
	CodeFileUnreadable = "file_unreadable"
)

// Folders are where the files that a surface names may lie.
type Folders struct {
	// Base is the folder that a relative path starts from.
	Base string
	// Allowed are absolute. They may be links, and need not exist yet.
	Allowed []string
	// Private are refused even inside an allowed folder, since they hold tokens.
	Private []string
}

// From returns the folders with another base, unless dir is empty.
func (f Folders) From(dir string) Folders {
	f.Base = cmp.Or(dir, f.Base)
	return f
}

// Open opens the file that a surface names. With every link followed, it must be a regular file in one of
// the folders. An error is a [fault.Error] that says what to do instead.
func (f Folders) Open(path string) (*os.File, error) {
	given := path
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(f.Base, path)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, unopened(given, path, err)
	}
	if slices.ContainsFunc(f.Private, func(dir string) bool { return contains(dir, target) }) {
		return nil, fault.New(CodeFileNotAllowed, "%q is part of Easel's own state, which it never shows.", given)
	}
	for _, dir := range f.Allowed {
		if dir, err = filepath.EvalSymlinks(dir); err != nil {
			continue
		}
		if inside, err := filepath.Rel(dir, target); err == nil && filepath.IsLocal(inside) {
			return openRegular(given, dir, inside)
		}
	}
	return nil, fault.New(CodeFileNotAllowed, "%q is outside the folders that Easel may show. "+
		"Copy it into the project or the temp folder, or have the user start Easel with --allow-dir.", given)
}

// contains compares folders and not their names, which a file system may take in any case.
func contains(dir, target string) bool {
	folder, err := os.Stat(dir)
	for ; err == nil && target != filepath.Dir(target); target = filepath.Dir(target) {
		if info, _ := os.Stat(target); os.SameFile(folder, info) {
			return true
		}
	}
	return false
}

func openRegular(given, dir, inside string) (*os.File, error) {
	path := filepath.Join(dir, inside)
	// Opening a pipe or a device has effects of its own, so the kind of file is asked for first.
	info, err := os.Stat(path)
	if err != nil {
		return nil, unopened(given, path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, fault.New(CodeFileUnreadable, "%q is a folder, pipe or device. Name a regular file.", given)
	}
	// A link that has appeared since then cannot lead out of the folder, nor a pipe wait for its writer.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, unopened(given, path, err)
	}
	defer root.Close()
	file, err := root.OpenFile(inside, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unopened(given, path, err)
	}
	return file, nil
}

func unopened(given, path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(CodeFileNotFound, "There is no file %s.", path)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fault.New(CodeFileUnreadable, "%q cannot be read: %v.", given, err)
}
