package realpath_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/easel/easel/internal/realpath"
)

func TestEveryWayToAFileGivesOnePath(t *testing.T) {
	top, err := realpath.Of(t.TempDir())
	want := filepath.Join(top, "Code", "a.csv")
	t.Chdir(top)
	if err := errors.Join(err, os.Mkdir("Code", 0o700), os.WriteFile(want, nil, 0o600), link("Code", "alias")); err != nil {
		t.Fatal(err)
	}
	ways := []string{want, "Code/a.csv", "alias/a.csv"}
	if _, err := os.Stat("code"); err == nil { // the file system takes any case
		ways = append(ways, "code/a.csv")
	}
	for _, way := range ways {
		if got, err := realpath.Of(way); got != want {
			t.Errorf("%s: got %q, %v; want %q", way, got, err, want)
		}
	}
	if _, err := realpath.Of("alias/b.csv"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: got %v", err)
	}
}

func link(folder, name string) error {
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", "/c", "mklink", "/j", name, folder).Run()
	}
	return os.Symlink(folder, name)
}
