// Package realpath gives a file the one name that it has however it was reached.
package realpath

import "path/filepath"

// Of returns the absolute path of a file that exists, with every link and junction followed, and its folders
// spelled as they are on disk.
func Of(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return resolve(path)
}
