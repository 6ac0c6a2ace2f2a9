package bundle

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/realpath"
)

// A Filter says what [Read] does not take. Paths are relative to the folder, with slashes.
type Filter struct {
	// Skip, if set, reports whether to leave out a file or a folder.
	Skip func(path string, folder bool) bool
	// Refuse, if set, returns the reason for which a file may not be read, or "". For a link, it is
	// asked about the target too.
	Refuse func(path string, size int64) string
}

// Read returns the files in dir, without its artifacts and git's files. A link that stays inside dir
// is read as a copy of its target. Any other link is a problem, as is whatever is no regular file.
func Read(dir string, filter Filter) (*Bundle, Problems, error) {
	root, err := realpath.Of(dir)
	if err != nil {
		return nil, nil, err
	}
	r := reader{Filter: filter, root: root}
	err = r.folder(".", []string{"."})
	return &r.bundle, r.problems, err
}

type reader struct {
	Filter
	root     string
	bundle   Bundle
	problems Problems
	folders  int
}

// folder reads the folder that appears at name. Trail has the real paths of the folders that led there, and its own.
func (r *reader) folder(name string, trail []string) error {
	dir := trail[len(trail)-1]
	children, err := os.ReadDir(filepath.Join(r.root, dir))
	if r.folders++; err == nil && r.folders > MaxFiles { // links can multiply folders that hold no file
		err = ErrTooLarge()
	}
	for _, child := range children {
		if err == nil {
			err = r.entry(path.Join(name, child.Name()), path.Join(dir, child.Name()), trail)
		}
	}
	return err
}

func (r *reader) entry(name, at string, trail []string) error {
	info, err := os.Stat(filepath.Join(r.root, at))
	isFolder := err == nil && info.IsDir()
	if r.skips(name, isFolder) {
		if isFolder {
			name += "/"
		}
		r.bundle.Skipped = append(r.bundle.Skipped, name)
		return nil
	}
	target, reason := r.resolve(at, isFolder)
	switch {
	case reason != "":
	case err != nil:
		return err
	case isFolder && slices.Contains(trail, target):
		reason = "is a link to a folder that it is in"
	case isFolder:
		return r.folder(name, append(trail, target))
	case !info.Mode().IsRegular():
		reason = "is not a regular file"
	case r.Refuse != nil:
		if reason = r.Refuse(name, info.Size()); reason == "" && target != name {
			reason = r.Refuse(target, info.Size())
		}
	}
	if reason != "" {
		r.problems.Add(name, reason)
		return nil
	}
	return r.file(name, target, info)
}

func (r *reader) file(name, target string, info fs.FileInfo) error {
	if err := r.bundle.Fits(info.Size()); err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(r.root, target))
	if err != nil {
		return err
	}
	return r.bundle.Add(File{Path: name, Data: data, Executable: info.Mode()&0o100 != 0})
}

func (r *reader) skips(name string, folder bool) bool {
	return IsArtifact(name) || path.Base(name) == ".git" || r.Skip != nil && r.Skip(name, folder)
}

// resolve follows links, and returns the real path or else why it is out of bounds.
func (r *reader) resolve(at string, folder bool) (target, reason string) {
	target, err := realpath.Of(filepath.Join(r.root, at))
	if err != nil {
		return "", "is a link to nothing"
	}
	if target, err = filepath.Rel(r.root, target); err != nil || !filepath.IsLocal(target) {
		return "", "is a link that leaves the folder"
	}
	target = filepath.ToSlash(target)
	if target == at || target == "." {
		return target, ""
	}
	var prefix string
	for name := range strings.SplitSeq(target, "/") {
		if prefix = path.Join(prefix, name); r.skips(prefix, folder || prefix != target) {
			return "", "is a link into " + prefix + ", which is left out"
		}
	}
	return target, ""
}
