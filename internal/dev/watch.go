package dev

import (
	"bytes"
	_ "embed" // for the recorder
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/realpath"
)

// recorder lists what the extension's process writes, in a file called writtenName beside itself.
//
//go:embed writes.mjs
var recorder []byte

const writtenName = "written.jsonl"

// A watcher tells the author's edits to a folder from the extension's own writes. It compares listings
// and takes no events, so it works alike with every editor's way of saving, and on every file system.
type watcher struct {
	dir     string
	written string // the recorder's list
	seen    map[string]stamp
	pending []string
}

type stamp struct{ size, modified int64 }

func newWatcher(dir, written string) *watcher {
	w := &watcher{dir: dir, written: written}
	w.seen = w.scan()
	return w
}

// poll returns the files that were edited, once a poll finds no further edit: saving can take several steps.
func (w *watcher) poll() (edited []string) {
	now, before := w.scan(), w.seen
	w.seen = now
	if !maps.Equal(now, before) {
		own, busy := w.own(), false
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(before)) {
			if now[name] != before[name] && !own[name] {
				w.pending, busy = append(w.pending, name), true
			}
		}
		if busy {
			return nil
		}
	}
	edited, w.pending = w.pending, nil
	slices.Sort(edited)
	return slices.Compact(edited)
}

func (w *watcher) scan() map[string]stamp {
	stamps := map[string]stamp{}
	root := os.DirFS(w.dir)
	_ = fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil // what cannot be read now counts as an edit when it can
		}
		hidden := entry.Name()[0] == '.'
		if entry.IsDir() && (hidden || path == "artifacts" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if !hidden && isCode(entry.Name()) {
			if info, err := fs.Stat(root, path); err == nil {
				stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
			}
		}
		return nil
	})
	return stamps
}

// isCode counts a page's files too, since many servers read them only once. Other files may be the
// state of a child process or a database, whose writes the recorder cannot see.
func isCode(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".mjs", ".js", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx", ".html", ".htm", ".css", ".svg", ".wasm":
		return true
	}
	return name == "package.json" || name == "package-lock.json"
}

// own returns which of the folder's files the extension has written to.
func (w *watcher) own() map[string]bool {
	own := map[string]bool{}
	list, _ := os.ReadFile(w.written) // there is none until a process has started
	for line := range bytes.Lines(list) {
		var path string
		if json.Unmarshal(line, &path) != nil {
			continue
		}
		// The extension may know its folder by a link, as when it is linked into COPILOT_HOME.
		if parent, err := realpath.Of(filepath.Dir(path)); err == nil {
			path = filepath.Join(parent, filepath.Base(path))
		}
		if name, err := filepath.Rel(w.dir, path); err == nil {
			own[filepath.ToSlash(name)] = true
		}
	}
	return own
}
