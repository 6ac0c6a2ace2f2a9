package realpath

import (
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// resolve asks the system, since [filepath.EvalSymlinks] follows no junction. The answer has no short names.
func resolve(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|windows.O_FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], uint32(len(buffer)), 0); err != nil {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: err}
	}
	final := windows.UTF16ToString(buffer)
	if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + share, nil
	}
	return strings.TrimPrefix(final, `\\?\`), nil
}
