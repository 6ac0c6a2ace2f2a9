package setup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/easel/easel/internal/jsonx"
)

// A receipt lists the files that setup wrote, and what a removal would take away with Easel's entries, although it was
// there before them: files, folders and lists that were empty, and approvals that the user had given.
type receipt struct {
	path string
	Kept []string `json:"kept"`
	// Wrote has the digest of each file that setup has installed, by its path.
	Wrote map[string]string `json:"wrote,omitempty"`
	// Wrapping is set in the receipt of a wrapped server.
	Wrapping *wrapping `json:"wrapping,omitempty"`
	// unlisted is set if an earlier setup, or one whose receipt is lost, may have installed files that Wrote lacks.
	unlisted bool
	// existed is set if Easel has been set up before, so that what is there may be its own.
	existed bool
}

func readReceipt(path string) *receipt {
	r := &receipt{path: path}
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, r) // without it, a removal is only less exact
	}
	if r.unlisted = r.Wrote == nil; r.unlisted {
		r.Wrote = map[string]string{}
	}
	return r
}

func (r *receipt) kept(key string) bool { return slices.Contains(r.Kept, key) }

func (r *receipt) keep(key string) {
	if !r.kept(key) {
		r.Kept = append(r.Kept, key)
	}
}

// The digests of the skills in the first release, whose receipts list no files.
const (
	firstUISkill         = "9359cdb899925155b69f82a9143dd92978058cf156a74c1365f1e84e3bc243f9"
	firstExtensionsSkill = "f1168f9a663461e57cef33b9532cf5853c9af809d17ce4d256b1d1c162e1bad2"
)

// owns reports whether setup wrote the file that is at a path now. A skill that the user has edited is theirs.
func (r *receipt) owns(part Part, path string, content []byte) bool {
	switch {
	case r.unlisted && part == Skill:
		return digest(content) == firstUISkill || digest(content) == firstExtensionsSkill
	case r.unlisted:
		return r.existed && bytes.Contains(bytes.ToLower(content), []byte("easel"))
	}
	wrote, listed := r.Wrote[path]
	return listed && (part != Skill || wrote == digest(content))
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (r *receipt) save() error {
	return writeFile(r.path, jsonx.Marshal(r))
}

func (r *receipt) discard() error { return os.RemoveAll(r.path) }
