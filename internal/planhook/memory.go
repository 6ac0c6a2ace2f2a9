package planhook

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/atomicfile"
)

// memoryTime is how long a conversation's files are kept.
const memoryTime = 30 * 24 * time.Hour

// A memory is what one run of the hook leaves for the next in a conversation, in two files that start with this path.
type memory string

func memoryOf(home string, agent agents.Agent, conversation string) memory {
	return memory(filepath.Join(home, "plans", fmt.Sprintf("%s-%.8x", agent.ID, sha256.Sum256([]byte(conversation)))))
}

// opened has the digest of the last plan that was opened and not sent back for another round.
func (m memory) opened() string { return string(m) + ".opened" }

// notes has the comments of an approval, until the agent can be given them.
func (m memory) notes() string { return string(m) + ".notes" }

// open notes that a plan is being opened, and reports whether that is for the first time.
func (m memory) open(text string) (first bool, err error) {
	digest := fmt.Appendf(nil, "%x", sha256.Sum256([]byte(text)))
	if last, _ := os.ReadFile(m.opened()); string(last) == string(digest) {
		return false, nil
	}
	dir := filepath.Dir(string(m))
	entries, _ := os.ReadDir(dir) // there are none before the first plan
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > memoryTime {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next plan tries again
		}
	}
	return true, errors.Join(os.MkdirAll(dir, 0o700), os.RemoveAll(m.notes()), atomicfile.Write(m.opened(), digest, 0o600))
}

// forget lets the same plan be opened again.
func (m memory) forget() error { return os.RemoveAll(m.opened()) }

func (m memory) leaveNotes(text string) error {
	return atomicfile.Write(m.notes(), []byte(text), 0o600)
}

func (m memory) takeNotes() (string, error) {
	text, err := os.ReadFile(m.notes())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(text), errors.Join(err, os.Remove(m.notes()))
}
