package tables

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/surface"
)

func TestTheFilesWantedLongestAgoMakeRoom(t *testing.T) {
	dir := t.TempDir()
	s := New(nil, files.New(files.Places{Start: dir, Project: dir}), nil)
	s.Close() // so that nothing is swept
	s.limit = 5000
	rows := map[string]int{"a": 100, "b": 100, "c": 100, "huge": 1000, "tiny": 5}
	for name, n := range rows {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("key,n\n"+strings.Repeat("x,1\n", n)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source := func(name string) surface.Source { return surface.Source{File: surface.File{Path: name}} }
	ids := map[string]string{}
	for _, step := range [][2]string{
		{"a", "a"}, {"b", "a b"}, {"a", "a b"}, {"c", "a c"}, {"b", "b c"}, {"huge", "huge"}, {"tiny", "huge tiny"}, {"a", "a tiny"},
	} {
		name := step[0]
		err := s.with(surface.Data{Source: source(name)}, false, func(table *dataset.Table, stale error) error {
			if stale != nil {
				return stale
			}
			id := table.IDs([]int{3})[0]
			if before, ok := ids[name]; table.Len() != rows[name] || ok && id != before {
				return fmt.Errorf("%d rows, and the id %s where it was %s", table.Len(), id, before)
			}
			ids[name] = id
			return nil
		})
		var held []string
		for name := range strings.FieldsSeq("a b c huge tiny") {
			if f := s.sources[source(name)]; f != nil && f.table() != nil {
				held = append(held, name)
			}
		}
		if got := strings.Join(held, " "); err != nil || got != step[1] {
			t.Fatalf("after %s: holds %q, %v; want %q", name, got, err, step[1])
		}
	}
}

func TestAFileThatIsBeingRewrittenKeepsItsRowsUntilItIsQuiet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := New(nil, files.New(files.Places{Start: dir, Project: dir}), nil)
		s.Close()
		rows := func() (n int) {
			_ = s.with(surface.Data{Source: surface.Source{File: surface.File{Path: "a.csv"}}}, false, func(t *dataset.Table, _ error) error {
				n = t.Len()
				return nil
			})
			return n
		}
		var got []int
		for _, text := range []string{"k,n\na,1\nb,2\n", "", "k,n\n", "k,n\nc,3\n", "k,n\n"} {
			if err := os.WriteFile(filepath.Join(dir, "a.csv"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			got = append(got, rows())
		}
		time.Sleep(dataset.Quiet)
		if got, want := fmt.Sprint(got, rows()), "[2 2 2 1 1] 0"; got != want {
			t.Errorf("got %s rows, want %s", got, want)
		}
	})
}

func TestInlineRowsAreReadOnce(t *testing.T) {
	s := New(nil, files.Folders{}, nil)
	s.Close()
	draw, err := surface.Parse([]byte(`{"surface_id":"s","component":{"type":"table","rows":[{"n":1}]}}`), "")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[*dataset.Table]bool{}
	for range 2 {
		_ = s.with(draw.Tree(surface.Tree{}).Data()[0], false, func(t *dataset.Table, _ error) error {
			seen[t] = true
			return nil
		})
		runtime.GC()
	}
	if len(seen) != 1 {
		t.Errorf("the rows were read %d times", len(seen))
	}
}
