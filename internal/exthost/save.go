package exthost

import (
	"errors"
	"mime"
	"os"
	"path/filepath"
)

// Save writes a new private file in a folder of the session's workspace, where any agent can read it and its bytes
// cost no tokens until then. The pattern is that of [os.CreateTemp]. It returns the file's path.
func (h *Host) Save(folder, pattern string, data []byte) (string, error) {
	dir := filepath.Join(h.Extensions.Scopes().Workspace(), folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	f, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	return f.Name(), errors.Join(err, f.Close())
}

// Suffix returns how the name of a file of a MIME type ends, or "" if that is not known.
func Suffix(mimeType string) string {
	if suffixes, _ := mime.ExtensionsByType(mimeType); len(suffixes) > 0 {
		return suffixes[len(suffixes)-1]
	}
	return ""
}
