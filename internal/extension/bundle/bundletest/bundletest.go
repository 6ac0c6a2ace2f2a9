// Package bundletest lets a test describe a folder as a map, to write it or to compare it.
package bundletest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/fault"
)

// A Tree has the contents of files by slash-separated path. A path that ends in "*" is an executable
// file, and one that ends in "@" is a link whose content is its target.
type Tree map[string]string

// Write writes the files into dir, which it returns.
func (tree Tree) Write(t testing.TB, dir string) string {
	t.Helper()
	for name, content := range tree {
		path := filepath.Join(dir, strings.TrimRight(name, "*@"))
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		switch {
		case err != nil:
		case strings.HasSuffix(name, "@"):
			err = os.Symlink(content, path)
		case strings.HasSuffix(name, "*"):
			err = os.WriteFile(path, []byte(content), 0o777)
		default:
			err = os.WriteFile(path, []byte(content), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Read returns the files in dir, which need not exist.
func Read(t testing.TB, dir string) Tree {
	t.Helper()
	tree, root := Tree{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if entry.Type() == fs.ModeSymlink {
			tree[path+"@"], err = fs.ReadLink(root, path)
			return err
		}
		data, err := fs.ReadFile(root, path)
		if info, _ := entry.Info(); err == nil && info.Mode()&0o100 != 0 {
			path += "*"
		}
		tree[path] = string(data)
		return err
	})
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return tree
}

// WantFault fails the test unless err has a code and mentions each of texts.
func WantFault(t testing.TB, err error, code string, texts ...string) {
	t.Helper()
	if err == nil || fault.From(err).Code != code {
		t.Fatalf("got %v, want an error with the code %s", err, code)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the error lacks %q:\n%v", text, err)
		}
	}
}
