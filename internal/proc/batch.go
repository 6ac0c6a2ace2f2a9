package proc

import (
	"path/filepath"
	"strings"
)

// IsBatchFile reports whether Windows runs the program through cmd.exe, which reads its arguments as part of a command.
func IsBatchFile(program string) bool {
	ext := strings.ToLower(filepath.Ext(program))
	return ext == ".cmd" || ext == ".bat"
}
