package tables

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/surface"
)

func TestASlowQueryRunsAgainBehindItsLastRows(t *testing.T) {
	dir := t.TempDir()
	s := New(nil, files.New(files.Places{Start: dir, Project: dir}), nil)
	s.sweeping = true // there is no session to sweep
	defer s.Close()
	named := surface.Source{File: surface.File{Path: "a.csv"}, SQL: "SELECT sum(n) FROM data"}
	f := s.source(named)
	want := func(verify bool, sum string) {
		t.Helper()
		err := s.withSource(named, verify, func(table *dataset.Table, stale error) error {
			if stale == nil && table.Cells(0, []int{0})[0] != sum {
				t.Errorf("got %q, want %s", table.Cells(0, []int{0}), sum)
			}
			return stale
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	change := func(text string) {
		f.outcome.started, f.outcome.took = time.Now().Add(-time.Minute), 2*quickJob
		if err := os.WriteFile(filepath.Join(dir, "a.csv"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	change("n\n1\n")
	want(true, "1")

	change("n\n1\n2\n")
	want(false, "1")
	s.sweeper.Wait()
	want(false, "3")

	// The agent's own call waits for the rows as they are now.
	change("n\n1\n2\n3\n")
	want(false, "3")
	want(true, "6")
}
