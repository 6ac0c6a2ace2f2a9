// Package files decides which files a surface may show, and opens them. No other package opens a path
// that an agent has named.
package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/realpath"
)

// Codes of the errors about a file that a surface names.
const (
	CodeFileNotFound   = "file_not_found"
	CodeFileNotAllowed = "file_not_allowed"
	CodeFileUnreadable = "file_unreadable"
)

// Places are the folders that matter to a session. They are absolute, may be links, and need not exist yet.
type Places struct {
	// Start is where Easel was started, and Project the git work tree around it, or else the same.
	Start, Project string
	Workspace      string
	Temp           []string
	// Named are those that the user has allowed by name.
	Named []string
	// File, if set, is one file that may be shown wherever it lies, even among the hidden ones of the home folder.
	File string
	// State holds Easel's tokens, trust and log.
	State []string
}

// Folders are where the files that a surface names may lie. They are safe for concurrent use.
type Folders struct {
	// Base is the folder that a relative path starts from.
	Base string

	places Places
	home   string
	// project is "" if the only candidates hold too much.
	project string
	allowed []string
	// exempt may be shown although they lie in a hidden folder of the home folder.
	exempt []string
	links  *linkCache
}

// Places returns what [New] was given.
func (f Folders) Places() Places { return f.places }

// New returns the folders of a session.
func New(p Places) Folders {
	f := Folders{Base: p.Start, places: p, home: homeDir(), links: new(linkCache)}
	tooWide := func(dir string) bool {
		return dir == "" || dir == filepath.Dir(dir) || f.home != "" && contains(dir, destination(f.home))
	}
	f.exempt = append([]string{p.Workspace}, p.Named...)
	if !tooWide(p.Project) {
		f.project = p.Project
		if _, err := os.Lstat(filepath.Join(p.Project, ".git")); err == nil {
			f.exempt = append(f.exempt, p.Project)
		}
	} else if !tooWide(p.Start) {
		f.project = p.Start
	}
	// $TMPDIR can be set to anything.
	temp := slices.DeleteFunc(slices.Clone(p.Temp), func(dir string) bool {
		return dir == filepath.Dir(dir) || dir != "/tmp" && filepath.Clean(dir) == filepath.Clean(f.home)
	})
	f.allowed = slices.DeleteFunc(slices.Concat([]string{f.project}, f.exempt, temp), func(dir string) bool { return dir == "" })
	return f
}

// homeDir does without $HOME, which some agents do not pass on.
func homeDir() string {
	home, err := os.UserHomeDir()
	if err == nil {
		return home
	}
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return ""
}

// From returns the folders with another base, unless dir is empty.
func (f Folders) From(dir string) Folders {
	f.Base = cmp.Or(dir, f.Base)
	return f
}

func (f Folders) absolute(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && f.home != "" {
		return filepath.Join(f.home, rest)
	} else if !filepath.IsAbs(path) {
		return filepath.Join(f.Base, path)
	}
	return filepath.Clean(path)
}

const maxPathBytes = 4096

var errReplaced = errors.New("it keeps being replaced")

// Open opens the file that a surface names. With every link followed, it must be a regular file in one of
// the folders, and not private. An error is a [fault.Error] that says what to do instead.
func (f Folders) Open(path string) (*os.File, error) {
	for range 10 {
		if file, err := f.open(path); !errors.Is(err, errReplaced) {
			return file, err
		}
	}
	return nil, Unreadable(path, errReplaced)
}

func (f Folders) open(given string) (*os.File, error) {
	if len(given) > maxPathBytes {
		return nil, fault.New(CodeFileUnreadable, "The path %.60q… is longer than %d bytes.", given, maxPathBytes)
	}
	path := f.absolute(given)
	if f.onForeignShare(path) {
		return nil, f.outside(given)
	}
	target, err := realpath.Of(path)
	if err != nil {
		target = destination(path)
	}
	// This comes first, so that the answer is the same whether or not a private file is there.
	if why := cmp.Or(f.privacy(path), f.privacy(target)); why != "" {
		return nil, refusal(given, why)
	}
	isTheFile := f.places.File != "" && target == destination(f.places.File)
	switch {
	case err != nil && !isTheFile && !f.holds(target): // nor does it tell what is outside the folders
		return nil, f.outside(given)
	case err != nil:
		return nil, unopened(given, path, err)
	case isTheFile:
		return f.openRegular(given, filepath.Dir(target), filepath.Base(target))
	}
	for _, dir := range f.allowed {
		if dir, err = realpath.Of(dir); err != nil {
			continue
		}
		if inside, ok := within(dir, target); ok {
			return f.openRegular(given, dir, inside)
		}
	}
	return nil, f.outside(given)
}

// CheckFolder reports why the files in a folder, such as a repository, may not be shown.
func (f Folders) CheckFolder(dir string) error {
	if f.onForeignShare(dir) {
		return f.outside(dir)
	}
	target := destination(dir)
	// A folder's own name says nothing about credentials, so this asks about a file in it.
	if why := f.privacy(filepath.Join(target, "file")); why != "" {
		return refusal(dir, why)
	}
	if !f.holds(target) {
		return fault.New(CodeFileNotAllowed, "%q is outside the folders that Easel may show. Have the user name it with --allow-dir.", dir)
	}
	return nil
}

// holds reports whether a path that has no links lies in an allowed folder. Neither need exist.
func (f Folders) holds(target string) bool {
	return slices.ContainsFunc(f.allowed, func(allowed string) bool {
		_, ok := within(destination(allowed), target)
		return ok || contains(allowed, target)
	})
}

// within returns a path relative to a folder, if by their spelling alone it lies there.
func within(dir, path string) (inside string, ok bool) {
	inside, err := filepath.Rel(dir, path)
	return inside, err == nil && filepath.IsLocal(inside)
}

// onForeignShare reports a Windows network or device path on which no allowed folder lies. Only to look at
// one would hand the user's log-in to its host.
func (f Folders) onForeignShare(path string) bool {
	volume := filepath.VolumeName(path)
	return len(volume) > len("C:") &&
		!slices.ContainsFunc(f.allowed, func(dir string) bool { return strings.EqualFold(filepath.VolumeName(dir), volume) })
}

func (f Folders) outside(given string) error {
	if f.project == "" {
		return fault.New(CodeFileNotAllowed, "%q is outside the folders that Easel may show. Easel was started in %s, which holds too "+
			"much to count as a project. Copy the file into the temp folder, or have the user name its folder with --allow-dir or "+
			"EASEL_ALLOW_DIR.", given, f.places.Start)
	}
	return fault.New(CodeFileNotAllowed, "%q is outside the folders that Easel may show. "+
		"Copy it into the project or the temp folder, or have the user start Easel with --allow-dir.", given)
}

func (f Folders) openRegular(given, dir, inside string) (*os.File, error) {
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
	// It could still lead to a private file in the folder.
	opened, _ := file.Stat()
	again, _ := realpath.Of(path)
	if now, _ := os.Lstat(path); again != path || !os.SameFile(opened, now) || !opened.Mode().IsRegular() {
		err = errReplaced
	} else if f.linkedToPrivate(file, path) {
		err = refusal(given, hardLink)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func unopened(given, path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(CodeFileNotFound, "There is no file %s.", path)
	}
	return Unreadable(given, err)
}

// Unreadable is the error for a file that could not be read. It has the path only as it was given.
func Unreadable(given string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fault.New(CodeFileUnreadable, "%q cannot be read: %v.", given, err)
}
