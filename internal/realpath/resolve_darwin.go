package realpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// resolve asks the kernel for the spelling of folders only: opening a device has effects, and a file with
// several hard links is given any of its names.
func resolve(path string) (string, error) {
	dir, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	var name string
	if info, err := os.Stat(dir); err != nil {
		return "", err
	} else if !info.IsDir() {
		dir, name = filepath.Split(dir)
	}
	folder, err := os.OpenFile(dir, unix.O_EVTONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return "", err
	}
	defer folder.Close()
	spelled := new([unix.PathMax]byte)
	var pinner runtime.Pinner // the call takes the address as a number
	pinner.Pin(spelled)
	defer pinner.Unpin()
	if _, err := unix.FcntlInt(folder.Fd(), unix.F_GETPATH, int(uintptr(unsafe.Pointer(spelled)))); err != nil {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: err}
	}
	return filepath.Join(unix.ByteSliceToString(spelled[:]), name), nil
}
