// Package sdk holds the JavaScript that runs inside an extension's process: a bootstrap, and Easel's
// own @github/copilot-sdk modules. Check their types with "npx tsc -p internal/extension/sdk".
//
// The modules speak Copilot's wire protocol, with a few additions that the runtime can do without:
// the join has an "easel" member that names the hooks, and notifications named "easel.*" report that
// the entry file has loaded, that it threw, and that it listens to events.
package sdk

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Bootstrap is the name of the file that Node runs, in the folder from [Install]. It imports the file
// named by EXTENSION_PATH, with the SDK taken from the folder named by COPILOT_SDK_PATH. An
// argument names a module to import first.
const Bootstrap = "bootstrap.cjs"

//go:embed js
var embedded embed.FS

// Install writes the modules to a folder under root that is named for their content, unless it is
// already there, and returns that folder. Several processes may call it at once.
func Install(root string) (string, error) {
	files, err := fs.Sub(embedded, "js")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	names, _ := fs.Glob(files, "*")
	for _, name := range names {
		data, _ := fs.ReadFile(files, name)
		sum.Write(data)
	}
	dir := filepath.Join(root, fmt.Sprintf("%x", sum.Sum(nil)[:8]))
	if complete(dir) {
		return dir, nil
	}
	// Losing the race to another writer is as good as winning it.
	if err := write(dir, files); err != nil && !complete(dir) {
		return "", fmt.Errorf("write the SDK modules: %w", err)
	}
	return dir, nil
}

func complete(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, Bootstrap))
	return err == nil
}

func write(dir string, files fs.FS) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := os.CopyFS(staging, files); err != nil {
		return err
	}
	return os.Rename(staging, dir)
}
