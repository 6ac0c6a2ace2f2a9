package watch

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/easel/easel/internal/files"
)

func TestFilesReportsEachChangeOnce(t *testing.T) {
	dir := t.TempDir()
	path, spare := filepath.Join(dir, "plan.md"), filepath.Join(dir, "spare.md")
	probe := Files(files.New(files.Places{Start: dir, Project: dir}), path)
	for _, step := range []struct {
		name   string
		change func() error
	}{
		{"made", func() error { return os.WriteFile(path, []byte("one"), 0o600) }},
		{"written", func() error { return os.WriteFile(path, []byte("three"), 0o600) }},
		{"replaced", func() error {
			if err := os.WriteFile(spare, []byte("seven"), 0o600); err != nil {
				return err
			}
			return os.Rename(spare, path)
		}},
		{"removed", func() error { return os.Remove(path) }},
	} {
		if probe() {
			t.Errorf("a change was reported before the file was %s", step.name)
		}
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		if !probe() {
			t.Errorf("no change was reported when the file was %s", step.name)
		}
	}
}

func TestThenQuietReportsOnceMoreAfterTheLastChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		changed := true
		probe := Probe(func() bool { return changed }).ThenQuiet(time.Second)
		for i, want := range []bool{true, false, true, false, false} {
			if got := probe(); got != want {
				t.Errorf("call %d reported %t", i, got)
			}
			changed = false
			time.Sleep(600 * time.Millisecond)
		}
	})
}
