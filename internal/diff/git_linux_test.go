package diff_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/easel/easel/internal/easeltest"
)

// These need a shell, and a file system that takes any name.

func TestAnyFileName(t *testing.T) {
	f := folder{t, filepath.Join(t.TempDir(), "a\nrepository")}
	names := []string{"--cached", ":(top)x", `[id] "q".tsx`, "a b/c b/d ", "back\\slash", "new\nline", "x 2026-01-02 03:04", "é", "\xff"}
	shown := []string{"--cached", ":(top)x", `[id] "q".tsx`, "a b/c b/d ", "back\\slash", `"new\nline"`, "x 2026-01-02 03:04", "é", `"\xff"`}
	all := func(format string) (want []string) {
		for _, name := range shown {
			want = append(want, fmt.Sprintf(format, name))
		}
		return want
	}
	for _, name := range names {
		f.write(name, "1\n")
	}
	f.git("init", "-q")
	e := f.start()
	e.shows(`"git":"worktree"`, all("added %s +1 -0")...)
	f.commit()
	for _, name := range names {
		f.write(name, "2\n")
	}
	e.shows(`"git":"worktree"`, all("modified %s +1 -1")...)
	for i, name := range names[:len(names)-1] {
		e.shows(`"git":"worktree","paths":[`+quote(name)+`]`, all("modified %s +1 -1")[i])
	}
	f.in("a b").start().shows(`"git":"worktree","paths":["."]`, "modified a b/c b/d  +1 -1")
}

func TestLinksAreNotFollowedAndModesShow(t *testing.T) {
	f, outside := newRepository(t), folder{t, t.TempDir()}
	outside.write("text", "far away\n")
	f.commit("run", "1\n", ".gitignore", ".env\n")
	f.write(".env", "hunter2\n")
	easeltest.Check(t, os.Chmod(filepath.Join(f.dir, "run"), 0o755))
	easeltest.Check(t, os.Symlink(filepath.Join(outside.dir, "text"), filepath.Join(f.dir, "link")))
	easeltest.Check(t, os.Link(filepath.Join(f.dir, ".env"), filepath.Join(f.dir, "hard")))
	e := f.start()
	summary := e.shows(`"git":"worktree"`, "added hard +0 -0 private", "added link +1 -0", "modified run +0 -0")
	equal(t, summary.Get("files.#.newMode"), `["120000","100755"]`)
	lines := e.page.ask("diff_lines", "version", summary.Get("version").Str, "spans", span(1, 0, 1))
	equal(t, lines.Get("0.0.text"), filepath.Join(outside.dir, "text"))
}

func TestARepositoryMustLieInTheAllowedFolders(t *testing.T) {
	f := newRepository(t)
	e := f.start()
	f.git("config", "core.worktree", "/")
	e.refuses(`"git":"worktree"`, "file_not_allowed", "outside the folders")
}

// checksums describes everything in a folder.
func checksums(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	easeltest.Check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path) // a folder has none
			all[path] = fmt.Sprintf("%v %x", info.ModTime(), sha256.Sum256(content))
		}
		return err
	}))
	return all
}

func TestNoConfiguredProgramRunsAndNothingIsWritten(t *testing.T) {
	f, sub, traps := newRepository(t), newRepository(t), folder{t, t.TempDir()}
	ran := filepath.Join(traps.dir, "ran")
	plant := func(name string) string {
		path := filepath.Join(traps.dir, name)
		easeltest.Check(t, os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\necho %s >>%s\n", name, ran), 0o755))
		return path
	}
	const attributes = "a filter=x=y diff=conv\nb filter=Long diff=ext\n*.png diff=conv\nc -diff filter=x=y\n"
	sub.commit("a", "1\n", ".gitattributes", attributes)
	f.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", sub.dir, "sub")
	f.commit("a", numbered(1, 20), "b", "1\n", "c", "1\n", "p.png", png("1"), "touched", "1\n", ".gitattributes", attributes)
	f.git("checkout", "-qb", "topic")
	f.commit("a", numbered(1, 21), "missing", "only on the remote\n")
	f.git("rm", "-q", "missing")
	f.commit("a", numbered(1, 22))
	lost := f.git("rev-parse", "HEAD~:missing")
	easeltest.Check(t, os.Remove(filepath.Join(f.dir, ".git/objects", lost[:2], lost[2:])))
	f.write("a", numbered(1, 23), "b", "2\n", "c", "2\n", "p.png", png("2"), "sub/a", "2\n", "new/a", "1\n")
	easeltest.Check(t, os.Chtimes(filepath.Join(f.dir, "touched"), time.Time{}, time.Unix(1e9, 0)))
	plant("post-index-change")
	for _, repo := range []folder{f, f.in("sub")} {
		for name := range strings.FieldsSeq("core.fsmonitor core.pager diff.external diff.conv.textconv diff.ext.command filter.x=y.clean " +
			"filter.x=y.smudge filter.Long.process gpg.program remote.origin.uploadpack pager.diff-index core.alternateRefsCommand") {
			repo.git("config", name, plant(name))
		}
		for name, value := range map[string]string{
			"core.hooksPath": traps.dir, "filter.x=y.required": "true", "diff.submodule": "diff", "log.showSignature": "true",
			"diff.noprefix": "true", "color.ui": "always", "core.untrackedCache": "true", "diff.conv.cachetextconv": "true",
			"remote.origin.url": sub.dir, "remote.origin.promisor": "true",
		} {
			repo.git("config", name, value)
		}
	}
	t.Setenv("GIT_EXTERNAL_DIFF", plant("variable"))
	before := checksums(t, f.dir)

	e := f.start()
	version := e.shows(`"git":"worktree"`, "modified a +1 -0", "modified b +1 -1", "modified c +1 -1", "added new/a +1 -0",
		"modified p.png +0 -0 binary").Get("version").Str
	e.page.ask("diff_context", "version", version, "newStart", 1, "count", 5)
	e.page.ask("diff_image", "version", version, "file", 4, "side", "old")
	for _, fields := range []string{`"git":"staged"`, `"git":"branch","paths":["a"]`, `"git":"main"`, `"git":"main...topic"`} {
		e.draw(fields)
	}
	e.refuses(`"git":"HEAD"`, "git_failed", lost)

	if programs, err := os.ReadFile(ran); err == nil {
		t.Errorf("these ran:\n%s", programs)
	}
	if diff := cmp.Diff(before, checksums(t, f.dir)); diff != "" {
		t.Errorf("the repository changed:\n%s", diff)
	}
	if out, _ := f.tryGit("diff"); checksums(t, traps.dir)[ran] == "" {
		t.Errorf("plain git ran none of the programs either: %s", out)
	}
}
