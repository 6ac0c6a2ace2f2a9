package dev

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func expectEdits(t *testing.T, w *watcher, want ...string) {
	t.Helper()
	if early := w.poll(); early != nil {
		t.Errorf("%q was reported while it may still be being saved", early)
	}
	if diff := cmp.Diff(want, w.poll()); diff != "" {
		t.Error(diff)
	}
}

func TestEditsAreCode(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "extension.mjs", "")
	put(t, dir, "old.mjs", "")
	w := newWatcher(dir, "")

	for _, name := range []string{
		"state.json", "notes.md", "artifacts/a.html", "node_modules/a/index.js", ".git/a.js", ".#extension.mjs", "extension.mjs~",
	} {
		put(t, dir, name, "data")
	}
	expectEdits(t, w)

	put(t, dir, "extension.mjs", "edited")
	put(t, dir, "page/new/STYLE.CSS", "")
	if err := os.Remove(filepath.Join(dir, "old.mjs")); err != nil {
		t.Fatal(err)
	}
	expectEdits(t, w, "extension.mjs", "old.mjs", "page/new/STYLE.CSS")
	expectEdits(t, w)
}

func TestOwnWritesAreNoEdits(t *testing.T) {
	scratch := t.TempDir()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	put(t, scratch, "writes.mjs", string(recorder))
	put(t, scratch, "extension.mjs", `
		import fs, { writeFileSync } from "node:fs";
		import { open, rename, writeFile } from "node:fs/promises";
		import { pathToFileURL } from "node:url";
		writeFileSync("sync.html", fs.readFileSync("read.html"));
		await writeFile("draft", "a");
		await rename("draft", "renamed.js");
		await (await open(pathToFileURL("handle.css"), "w")).close();
		await (await open("read.html")).close();
		fs.createWriteStream("stream.svg").end("a");
		fs.copyFile("read.html", "copy.html", () => {});`)
	put(t, scratch, "main.mjs", `import "./writes.mjs"; await import("./extension.mjs");`)
	put(t, dir, "read.html", "a")
	w := newWatcher(dir, filepath.Join(scratch, writtenName))

	node := exec.CommandContext(t.Context(), "node", filepath.Join(scratch, "main.mjs"))
	node.Dir = dir
	if out, err := node.CombinedOutput(); err != nil {
		t.Fatalf("node: %v\n%s", err, out)
	}
	put(t, dir, "read.html", "edited")
	expectEdits(t, w, "read.html")
	if len(w.seen) != 6 {
		t.Errorf("the extension should have added five files: %v", w.seen)
	}
}
