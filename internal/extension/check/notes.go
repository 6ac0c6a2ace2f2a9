package check

import (
	"bytes"
	_ "embed" // for the probe
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed probe.mjs
var probe []byte

// A note is something that probe.mjs saw inside the extension's process.
type note struct {
	Kind   string
	PID    int
	ID     int // of a server or a child process
	Canvas string
	Text   string
	At     string // a file's path or URL, a colon and a line; may be empty
}

// notes returns the notes of one kind so far, from all of the extension's processes.
func (c *checker) notes(kind string) (notes []note) {
	data, _ := os.ReadFile(filepath.Join(c.scratch, "notes.jsonl")) // there is no file until the first note
	for line := range bytes.Lines(data) {
		var n note
		if json.Unmarshal(line, &n) == nil && n.Kind == kind {
			notes = append(notes, n)
		}
	}
	return notes
}

// live returns the servers ("listen") or the children ("spawn") that a process started and has not ended.
func (c *checker) live(kind string, pid int) []note {
	ended := c.notes("un" + kind)
	return slices.DeleteFunc(c.notes(kind), func(n note) bool {
		return n.PID != pid || slices.ContainsFunc(ended, func(e note) bool { return e.PID == pid && e.ID == n.ID })
	})
}

// where returns a note's place as " at server.mjs:12", or "" if it has none.
func (c *checker) where(n note) string {
	if n.At == "" {
		return ""
	}
	place := filepath.ToSlash(n.At)
	if u, err := url.Parse(n.At); err == nil && u.Scheme == "file" {
		place = u.Path
	}
	if _, inside, ok := strings.Cut(place, filepath.ToSlash(c.folder.Dir)+"/"); ok {
		place = inside
	}
	return " at " + place
}
