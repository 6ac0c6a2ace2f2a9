// Package upload keeps the files that the user hands over through the page, where the agent can read them.
//
// Each has a folder of its own, so none overwrites another, and only the user can read it. What the page calls a
// file decides nothing but the last part of its path.
package upload

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
)

// MaxBytes is the size of the largest upload.
const MaxBytes = 25 << 20

// A name is cut to this many bytes before its extension, which leaves it well within what file systems take.
const maxStemBytes, maxExtensionBytes = 100, 20

// A Folder holds the uploads of one session. It is made with the first of them.
type Folder struct{ dir string }

// In returns the uploads of the session that has a workspace, which must be an absolute path.
func In(workspace string) Folder { return Folder{filepath.Join(workspace, "uploads")} }

// TooLarge returns the error for a file of more than [MaxBytes].
func TooLarge(name string) error {
	return fault.New(fault.LimitExceeded, "%s is larger than %d MiB, which is the limit for one file.", safeName(name), MaxBytes>>20)
}

// Save copies content to a new file, and returns its absolute path. If it fails, nothing is left of the file.
func (f Folder) Save(name string, content io.Reader) (string, error) {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return "", fmt.Errorf("save the file: %w", err)
	}
	own, err := os.MkdirTemp(f.dir, "")
	if err != nil {
		return "", fmt.Errorf("save the file: %w", err)
	}
	path := filepath.Join(own, safeName(name))
	size, err := write(path, io.LimitReader(content, MaxBytes+1))
	switch {
	case err != nil:
		err = fmt.Errorf("save the file: %w", err)
	case size > MaxBytes:
		err = TooLarge(name)
	default:
		return path, nil
	}
	_ = os.RemoveAll(own) // the first error says more
	return "", err
}

func write(path string, content io.Reader) (int64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, content)
	return size, errors.Join(err, file.Sync(), file.Close())
}

// Has reports whether a path is one that [Folder.Save] could have returned, and the file is still there.
func (f Folder) Has(path string) bool {
	file, err := f.Open(path)
	return err == nil && file.Close() == nil
}

// Open opens an upload, and no other file.
func (f Folder) Open(path string) (*os.File, error) {
	own, name := filepath.Dir(path), filepath.Base(path)
	if path == filepath.Clean(path) && filepath.Dir(own) == f.dir && name == safeName(name) {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			if file, err := os.OpenInRoot(f.dir, filepath.Join(filepath.Base(own), name)); err == nil {
				return file, nil
			}
		}
	}
	return nil, fault.New(fault.InvalidArgument, "%q is not among the files that were attached in this session.", name)
}

// device matches the names that Windows keeps for devices.
var device = lazy.Regexp(`(?i)^(con|prn|aux|nul|(com|lpt)\pN)(\.|$)`)

// safeName returns a name that needs no quotes in a shell, is no option and is not hidden, on any system.
func safeName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.Join(strings.FieldsFunc(name, func(c rune) bool {
		return !unicode.In(c, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("._-", c)
	}), "_")
	name = strings.TrimRight(strings.TrimLeft(name, ".-"), ".")
	if device().MatchString(name) {
		name = "_" + name
	}
	extension := filepath.Ext(name)
	if len(extension) > maxExtensionBytes {
		extension = ""
	}
	if stem := strings.TrimSuffix(name, extension); len(stem) > maxStemBytes {
		if name = strings.TrimRight(strings.ToValidUTF8(stem[:maxStemBytes], ""), ".") + extension; device().MatchString(name) {
			name = "_" + name
		}
	}
	return cmp.Or(name, "file")
}
