package upload

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/easel/easel/internal/fault"
)

func TestNames(t *testing.T) {
	for given, want := range map[string]string{
		"Screen Shot (2).png": "Screen_Shot_2_.png", "../../notes.md": "notes.md", `C:\Users\a\報告.pdf`: "報告.pdf", ".env": "env",
		"-rf": "rf", "..": "file", "": "file", "NUL.txt": "_NUL.txt", "a\nb;$(c).sh": "a_b_c_.sh",
		strings.Repeat("é", 300) + ".tar": strings.Repeat("é", 50) + ".tar",
	} {
		if got := safeName(given); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
}

// Has counts on a safe name staying as it is.
func FuzzName(f *testing.F) {
	for _, name := range []string{"a b.png", "con", "nul" + strings.Repeat(".", 200) + "x", "a." + strings.Repeat("b", 200)} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, given string) {
		name := safeName(given)
		if !filepath.IsLocal(name) || filepath.Base(name) != name || len(name) > 130 || safeName(name) != name {
			t.Errorf("%q became %q, and then %q", given, name, safeName(name))
		}
	})
}

func TestSave(t *testing.T) {
	workspace := t.TempDir()
	f := In(workspace)
	first, _ := f.Save("a.txt", strings.NewReader("one"))
	second, err := f.Save("a.txt", strings.NewReader("two"))
	if data, _ := os.ReadFile(first); err != nil || string(data) != "one" || !f.Has(first) || !f.Has(second) {
		t.Fatalf("%q holds %q after %q was saved: %v", first, data, second, err)
	}
	if info, _ := os.Stat(first); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}

	if _, err := f.Save("big", bytes.NewReader(make([]byte, MaxBytes+1))); err == nil || fault.From(err).Code != fault.LimitExceeded {
		t.Errorf("past the limit: %v", err)
	}
	cut := io.MultiReader(strings.NewReader("a"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := f.Save("cut", cut); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("cut off: %v", err)
	}
	if left, _ := os.ReadDir(f.dir); len(left) != 2 {
		t.Errorf("failed uploads left %v", left)
	}

	other, _ := In(t.TempDir()).Save("a.txt", strings.NewReader("another session's"))
	link, linkedFolder := filepath.Join(filepath.Dir(first), "link"), filepath.Join(f.dir, "linked")
	if err := errors.Join(os.Symlink(other, link), os.Symlink(filepath.Dir(other), linkedFolder)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{
		"", "a.txt", other, link, filepath.Join(linkedFolder, "a.txt"), filepath.Dir(first), first + "/../a.txt", first + "x",
	} {
		if f.Has(path) {
			t.Errorf("%q counts as an upload", path)
		}
	}
}
