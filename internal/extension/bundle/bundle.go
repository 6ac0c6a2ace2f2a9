// Package bundle holds an extension's files in memory, on their way from one place to another.
//
// A bundle that passes [Bundle.Check] has only regular files, stays inside whatever folder it is
// written to, and means the same on a disk that ignores case.
package bundle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
)

// Artifacts is the folder in which an extension keeps the user's data. It never travels.
const Artifacts = discover.Artifacts

// The limits of a bundle from any source.
const (
	MaxFiles = 10_000
	MaxBytes = 256 << 20
)

// CodeRefused is the code of the error that lists [Problems].
const CodeRefused = "extension_files_refused"

// A File is one file of an extension.
type File struct {
	Path       string // relative, with slashes
	Data       []byte
	Executable bool
}

// A Bundle is the files of one extension.
type Bundle struct {
	Files []File
	// Skipped names what was left out. A folder's name ends in a slash.
	Skipped []string

	size int
}

// Add adds a file, unless that would pass the limits.
func (b *Bundle) Add(f File) error {
	if err := b.Fits(int64(len(f.Data))); err != nil {
		return err
	}
	b.Files, b.size = append(b.Files, f), b.size+len(f.Data)
	return nil
}

// Fits returns the error that [Bundle.Add] would for a file of this size, so that it need not be read.
func (b *Bundle) Fits(size int64) error {
	if len(b.Files) >= MaxFiles || int64(b.size)+size > MaxBytes {
		return ErrTooLarge()
	}
	return nil
}

// ErrTooLarge returns the error that names the limits.
func ErrTooLarge() error {
	return fault.New(fault.LimitExceeded, "An extension may have at most %d files and %d MiB.", MaxFiles, MaxBytes>>20)
}

// Find returns the file at a path.
func (b *Bundle) Find(path string) (File, bool) {
	if i := slices.IndexFunc(b.Files, func(f File) bool { return f.Path == path }); i >= 0 {
		return b.Files[i], true
	}
	return File{}, false
}

func (b *Bundle) sorted() []File {
	return slices.SortedFunc(slices.Values(b.Files), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

// An Entry describes a file to the user.
type Entry struct {
	Path string `json:"path"`
	Size int    `json:"size"`
}

// List describes the files, in order of path.
func (b *Bundle) List() []Entry {
	list := []Entry{}
	for _, f := range b.sorted() {
		list = append(list, Entry{f.Path, len(f.Data)})
	}
	return list
}

// Digest returns a hash of the paths and contents.
func (b *Bundle) Digest() string {
	sum := sha256.New()
	for _, f := range b.sorted() {
		fmt.Fprintf(sum, "%q %x\n", f.Path, sha256.Sum256(f.Data))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// IsArtifact reports whether a path is, on any disk, the [Artifacts] folder or in it.
func IsArtifact(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return fold(first) == Artifacts
}

// fold returns the same for all spellings of a name that macOS or Windows takes for one.
func fold(name string) string {
	return strings.TrimRight(norm.NFC.String(cases.Fold().String(name)), ". ")
}

// Check returns the names that cannot be installed.
func (b *Bundle) Check() (problems Problems) {
	type use struct {
		spelling string
		folder   bool
	}
	seen := map[string]use{}
	for _, f := range b.sorted() {
		if reason := checkName(f.Path); reason != "" {
			problems.Add(f.Path, reason)
			continue
		}
		var spelling, folded string
		for name := range strings.SplitSeq(f.Path, "/") {
			spelling, folded = path.Join(spelling, name), folded+"/"+fold(name)
			this := use{spelling, spelling != f.Path}
			if other, taken := seen[folded]; taken && (other != this || !this.folder) {
				problems.Add(f.Path, fmt.Sprintf("clashes with %q, at least on a disk that ignores case", other.spelling))
				break
			}
			seen[folded] = this
		}
	}
	return problems
}

func checkName(path string) (reason string) {
	if _, err := filepath.Localize(path); err != nil || strings.Contains(path, `\`) {
		return "is not the name of a file inside the folder"
	}
	if strings.ContainsFunc(path, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return "has a control character in its name"
	}
	for name := range strings.SplitSeq(path, "/") {
		switch fold(name) {
		case "":
			return "is not the name of a file inside the folder"
		case ".git", "git~1":
			return "is among git's own files, which can run commands"
		}
	}
	return ""
}

// Write makes the folder dir, which must not exist, with the files in it.
func (b *Bundle) Write(dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range b.Files {
		if err := write(root, f); err != nil {
			return err
		}
	}
	return nil
}

func write(root *os.Root, f File) error {
	mode := fs.FileMode(0o666)
	if f.Executable {
		mode = 0o777
	}
	if err := root.MkdirAll(path.Dir(f.Path), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(f.Data)
	return errors.Join(err, file.Close())
}

// Problems are files that are refused, each with its reason.
type Problems []string

// Add adds a file. The reason is a sentence without its subject.
func (p *Problems) Add(path, reason string) { *p = append(*p, fmt.Sprintf("%q %s", path, reason)) }

// Err returns an error that lists the problems under a heading, or nil if there are none.
func (p Problems) Err(heading string) error {
	const most = 20
	if len(p) == 0 {
		return nil
	}
	if len(p) > most {
		p = append(p[:most:most], fmt.Sprintf("and %d more", len(p)-most))
	}
	return fault.New(CodeRefused, "%s\n  %s", heading, strings.Join(p, "\n  "))
}
