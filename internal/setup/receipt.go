package setup

import (
	"encoding/json"
	"os"
	"slices"

	"github.com/easel/easel/internal/jsonx"
)

// A receipt lists what a removal would take away with Easel's entries, although it was there before them:
// files, folders and lists that were empty, and approvals that the user had given.
type receipt struct {
	path string
	Kept []string `json:"kept"`
	// existed is set if Easel has been set up before, so that what is there may be its own.
	existed bool
}

func readReceipt(path string) *receipt {
	r := &receipt{path: path}
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, r) // without it, a removal is only less exact
	}
	return r
}

func (r *receipt) kept(key string) bool { return slices.Contains(r.Kept, key) }

func (r *receipt) keep(key string) {
	if !r.kept(key) {
		r.Kept = append(r.Kept, key)
	}
}

func (r *receipt) save() error {
	if len(r.Kept) == 0 {
		return nil
	}
	return writeFile(r.path, jsonx.Marshal(r))
}

func (r *receipt) discard() error { return os.RemoveAll(r.path) }
