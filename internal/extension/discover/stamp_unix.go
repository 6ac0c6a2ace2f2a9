//go:build unix

package discover

import (
	"fmt"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// stampOf returns a value that changes whenever the file does, and the time of that change. Unlike the
// time of modification, this is not one that tar, rsync or touch can set back.
func stampOf(path string) (stamp string, changed time.Time, err error) {
	var s unix.Stat_t
	if err := unix.Stat(path, &s); err != nil {
		return "", changed, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return fmt.Sprint(s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()), time.Unix(s.Ctim.Unix()), nil
}
