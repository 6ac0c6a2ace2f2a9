package files

import (
	"io/fs"
	"os"
)

// Stat describes a file, or returns nil if [Folders.Open] would refuse it.
func (f Folders) Stat(path string) fs.FileInfo {
	file, err := f.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, _ := file.Stat()
	return info
}

// Unchanged reports whether two results of [Folders.Stat] are of one file in one state.
func Unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
