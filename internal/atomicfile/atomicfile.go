// Package atomicfile replaces a file so that a reader, or a crash, finds all of the old content or all of the new.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write replaces the file at path, which keeps its permissions if it exists.
// On Windows it retries for a moment while another process has the file open.
func Write(path string, data []byte, perm fs.FileMode) error {
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name()) // unless it has been renamed
	_, err = temp.Write(data)
	if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
		err = errors.Join(err, temp.Chmod(info.Mode().Perm()))
	}
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return robustio.Rename(temp.Name(), path)
}
