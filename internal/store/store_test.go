package store

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProject has a home whose name means something in a URI.
func newProject(t *testing.T) Project {
	return NewProject(filepath.Join(t.TempDir(), "my #1 100% é"), "/src/shop")
}

func open(t *testing.T, p Project, name string) *Store {
	t.Helper()
	s, err := p.Open(name)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func note(id, data string) Record { return Record{"note", id, []byte(data)} }

func notes(t *testing.T, s *Store) string {
	t.Helper()
	var all []string
	check(t, s.Load("note", func(data []byte) error { all = append(all, string(data)); return nil }))
	return strings.Join(all, " ")
}

func TestNothingIsWrittenUntilNeededAndThenPrivately(t *testing.T) {
	p := newProject(t)
	home := filepath.Dir(filepath.Dir(p.dir))
	s := open(t, p, "a")
	check(t, s.AddConversation("c"))
	if resumable(p) != "" || exists(home) {
		t.Fatal("an unused session left files")
	}
	check(t, s.Commit(note("1", "1")))
	check(t, filepath.Walk(home, func(path string, info fs.FileInfo, err error) error {
		if err == nil && runtime.GOOS != "windows" && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestReopen(t *testing.T) {
	p := newProject(t)
	s := open(t, p, "a")
	check(t, s.Commit(note("z", "1"), note("y", "2"), note("x", "3")))
	check(t, s.Commit(note("z", "4"), Record{Kind: "note", ID: "y"}))
	check(t, s.SetPort(4321, ""))
	check(t, s.AddConversation("c"))
	check(t, s.Close())
	if s.Commit(note("w", "5")) == nil {
		t.Error("a closed store took a commit")
	}
	again := open(t, p, "a")
	if diff := cmp.Diff(s.Info(), again.Info()); diff != "" {
		t.Error(diff)
	}
	if got := notes(t, again); got != "4 3" {
		t.Errorf("records are %q", got)
	}
}

func TestOnlyOneHoldsASession(t *testing.T) {
	p := newProject(t)
	first, second := open(t, p, "a"), open(t, p, "a")
	check(t, first.Commit(note("1", "1")))
	_, err := p.Open("a")
	for _, err := range []error{err, second.Commit(note("1", "2")), p.Remove("a")} {
		if !errors.Is(err, ErrRunning) {
			t.Errorf("got %v, want ErrRunning", err)
		}
	}
	check(t, first.Close())
	if second.Commit(note("1", "2")) == nil || notes(t, open(t, p, "a")) != "1" {
		t.Error("a store wrote over a session that it had not read")
	}
}

func TestWhichSessionIsResumed(t *testing.T) {
	p := newProject(t)
	s := open(t, p, "a")
	check(t, s.AddConversation("c"))
	check(t, s.Commit(note("1", "1")))
	want := func(when, latest, byConversation string) {
		t.Helper()
		if resumable(p) != latest || p.ByConversation("c") != byConversation || p.ByConversation("other") != "" {
			t.Errorf("%s: resumable %q, by conversation %q", when, resumable(p), p.ByConversation("c"))
		}
	}
	want("running", "", "")
	check(t, s.Close())
	want("stopped", "a", "a")
	old := time.Now().Add(-resumeWindow - time.Minute)
	check(t, os.Chtimes(filepath.Join(s.Dir(), infoFile), old, old))
	want("old", "", "a")
	check(t, p.Remove("a"))
	want("removed", "", "")
}

// crashed runs a statement in a session with one note. It returns the folder of a copy named "b", which
// is as a kill would have left it, or else was closed cleanly.
func crashed(t *testing.T, p Project, killed bool, statement string) string {
	s := open(t, p, "a")
	check(t, s.Commit(note("1", "1")))
	_, err := s.db.Exec(statement)
	check(t, err)
	if !killed {
		check(t, s.Close())
	}
	dir := filepath.Join(p.dir, "b")
	check(t, os.CopyFS(dir, os.DirFS(s.Dir())))
	return dir
}

func checksums(t *testing.T, dir string) map[string][32]byte {
	files, err := os.ReadDir(dir)
	check(t, err)
	sums := map[string][32]byte{}
	for _, f := range files {
		data, err := os.ReadFile(filepath.Join(dir, f.Name()))
		check(t, err)
		sums[f.Name()] = sha256.Sum256(data)
	}
	return sums
}

func TestRefusedSessionsAreLeftUntouched(t *testing.T) {
	const both, clean, killed = 0, 1, 2
	for name, c := range map[string]struct {
		statement, file, content, reason string
		after                            int
	}{
		"newer":               {statement: "PRAGMA user_version = 3", reason: "newer Easel"},
		"foreign":             {statement: "PRAGMA user_version = 0", reason: "other program"},
		"no table":            {statement: "ALTER TABLE records RENAME TO other", reason: "damaged"},
		"bad page":            {statement: "PRAGMA writable_schema = 1; UPDATE sqlite_schema SET rootpage = 2", reason: "damaged"},
		"not a database":      {file: dbFile, content: strings.Repeat("junk", 2000), reason: "damaged", after: clean},
		"emptied under a log": {file: dbFile, reason: "write-ahead log", after: killed},
		"newer info":          {file: infoFile, content: `{"format":3,"id":7}`, reason: "newer Easel"},
		"cut-off info":        {file: infoFile, content: `{"format":1,`, reason: "damaged"},
	} {
		for after, how := range map[int]string{clean: "clean", killed: "killed"} {
			if c.after != both && c.after != after {
				continue
			}
			t.Run(name+"/"+how, func(t *testing.T) {
				p := newProject(t)
				dir := crashed(t, p, after == killed, c.statement+";SELECT 1")
				if c.file != "" {
					check(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600))
				}
				before := checksums(t, dir)
				if _, err := p.Open("b"); err == nil || !strings.Contains(err.Error(), c.reason) {
					t.Errorf("got %v, want %q", err, c.reason)
				}
				if diff := cmp.Diff(before, checksums(t, dir)); diff != "" {
					t.Errorf("files changed:\n%s", diff)
				}
				check(t, p.Remove("b"))
			})
		}
	}
}

func TestLogLeftByACrashIsRead(t *testing.T) {
	for _, lost := range []string{"nothing", dbFile + "-shm"} {
		p := newProject(t)
		check(t, os.RemoveAll(filepath.Join(crashed(t, p, true, "SELECT 1"), lost)))
		s := open(t, p, "b")
		if got := notes(t, s); got != "1" {
			t.Errorf("with %s lost, records are %q", lost, got)
		}
		check(t, s.Commit(note("2", "2")))
	}
}

// resumable returns the name of the latest session, if that can be resumed.
func resumable(p Project) string {
	if list, _ := p.List(); len(list) > 0 && list[0].Resumable() {
		return list[0].Name
	}
	return ""
}
