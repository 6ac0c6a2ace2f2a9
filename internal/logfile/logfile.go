// Package logfile is the log that all of a user's Easel processes share. The file is made by the first line
// that is written to it.
package logfile

import (
	"errors"
	"os"
	"path/filepath"
)

// maxBytes is the size at which the log is set aside as easel.log.1, in place of the one before.
const maxBytes = 4 << 20

// A File is the path of a log, and a writer that appends to it.
type File string

// In returns the log in Easel's state folder.
func In(home string) File { return File(filepath.Join(home, "easel.log")) }

// Write opens the file each time, since another process may have set it aside.
func (f File) Write(record []byte) (int, error) {
	path := string(f)
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		_ = os.Rename(path, path+".1") // at worst it grows further
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(record)
	return n, errors.Join(err, file.Close())
}
