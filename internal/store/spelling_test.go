//go:build unix

package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/easel/easel/internal/realpath"
)

func TestSessionsUnderAnotherSpellingAreFound(t *testing.T) {
	home := t.TempDir()
	top, err := realpath.Of(t.TempDir())
	in := func(path string) string { return filepath.Join(top, path) }
	if err := errors.Join(err, os.MkdirAll(in("Code/app"), 0o700), os.MkdirAll(in("other/app"), 0o700),
		os.Symlink("Code", in("alias")), os.Symlink("Code/app", in("typed"))); err != nil {
		t.Fatal(err)
	}
	for name, root := range map[string]string{"own": "Code/app", "alias": "alias/app", "typed": "typed", "other": "other/app"} {
		s, _ := NewProject(home, in(root)).Open(name)
		if err := errors.Join(s.Commit(Record{Kind: "k", Data: []byte("1")}), s.Close()); err != nil {
			t.Fatal(err)
		}
	}
	p := NewProject(home, in("Code/app")).WithOtherSpellings(in("typed"))
	if list, err := p.List(); len(list) != 3 {
		t.Fatalf("got %v, %v", list, err)
	}
	for _, name := range []string{"own", "alias", "typed"} {
		s, err := p.Open(name)
		if err != nil || !s.Resumed() || len(p.Peek(name, "k")) != 1 {
			t.Fatalf("%s was not resumed: %v", name, err)
		}
		if err := errors.Join(s.Close(), p.Remove(name)); err != nil || exists(s.Dir()) {
			t.Errorf("%s was not removed: %v", name, err)
		}
	}
}
