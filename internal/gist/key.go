package gist

import (
	"fmt"
	"io/fs"
	"strings"
)

// Key returns the name under which a gist, which has no folders, keeps a slash-separated path.
func Key(path string) (string, error) {
	if strings.Contains(path, `\`) {
		return "", fmt.Errorf("%q has a backslash, which a gist takes for a folder", path)
	}
	key := strings.ReplaceAll(path, "/", `\`)
	_, err := Path(key)
	return key, err
}

// Path is the inverse of [Key]. It refuses a key that does not name a file inside the folder.
func Path(key string) (string, error) {
	path := strings.ReplaceAll(key, `\`, "/")
	onDrive := len(path) > 1 && path[1] == ':'
	if !fs.ValidPath(path) || path == "." || onDrive || strings.Contains(key, "/") {
		return "", fmt.Errorf("%q does not name a file inside the folder", key)
	}
	return path, nil
}
