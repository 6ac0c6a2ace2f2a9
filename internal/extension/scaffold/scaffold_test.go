package scaffold

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/easel/easel/internal/fault"
)

// contents returns the text of each file under dir.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func put(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
}

// The browser tests run the templates. Here they only have to arrive whole, and filled in.
func TestCreate(t *testing.T) {
	for _, tt := range []struct{ kind, template, declares string }{
		{"", Basic, `name: "triage-board_count_words"`},
		{Canvas, Canvas, `id: "triage-board"`},
	} {
		dir := filepath.Join(t.TempDir(), ".github", "extensions")
		entry, err := Create(dir, "triage-board", tt.kind)
		if err != nil || entry != filepath.Join(dir, "triage-board", "extension.mjs") {
			t.Fatalf("Create = %q, %v", entry, err)
		}
		files := contents(t, filepath.Dir(entry))
		for name := range contents(t, filepath.Join("templates", tt.template)) {
			if files[name] == "" || strings.Contains(files[name], "__") {
				t.Errorf("%s is missing or not filled in:\n%s", name, files[name])
			}
		}
		if text := files["extension.mjs"]; !strings.Contains(text, tt.declares) || !strings.Contains(text, "Triage board") {
			t.Errorf("the entry file does not carry the name:\n%s", text)
		}
	}
}

func TestRefusalChangesNothing(t *testing.T) {
	dir := t.TempDir()
	put(t, filepath.Join(dir, "scope", "taken", "extension.mjs"))
	put(t, filepath.Join(dir, "scope", "notes", "README.md"))
	put(t, filepath.Join(dir, "scope", "file"))
	before := contents(t, dir)
	for _, tt := range []struct{ scope, name, kind, code string }{
		{"scope", "taken", Canvas, CodeExists},
		{"scope", "notes", Basic, CodeExists},
		{"scope", "file", Basic, CodeExists},
		{"scope", "", Basic, fault.InvalidArgument},
		{"scope", "../out", Basic, fault.InvalidArgument},
		{"scope", "my board", Basic, fault.InvalidArgument},
		{"scope", "-", Basic, fault.InvalidArgument},
		{"scope", "line\n", Basic, fault.InvalidArgument},
		{"scope", strings.Repeat("n", 49), Basic, fault.InvalidArgument},
		{"scope", "fine", "react", fault.InvalidArgument},
		{"scope/file", "fine", Basic, fault.Internal},
	} {
		if _, err := Create(filepath.Join(dir, tt.scope), tt.name, tt.kind); err == nil || fault.From(err).Code != tt.code {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Errorf("files changed:\n%s", diff)
	}
}

func TestArtifactsDoNotTakeTheName(t *testing.T) {
	dir := t.TempDir()
	put(t, filepath.Join(dir, "board", "artifacts", "default.json"))
	if _, err := Create(dir, "board", Canvas); err != nil {
		t.Fatal(err)
	}
	if got := contents(t, dir)["board/artifacts/default.json"]; got != "mine" {
		t.Errorf("the artifact now holds %q", got)
	}
}

func TestLosingARaceLeavesTheWinner(t *testing.T) {
	folder := t.TempDir()
	put(t, filepath.Join(folder, entryName))
	if err := write(folder, "templates/canvas", strings.NewReplacer()); !os.IsExist(err) {
		t.Fatalf("write = %v", err)
	}
	if diff := cmp.Diff(map[string]string{entryName: "mine"}, contents(t, folder)); diff != "" {
		t.Error(diff)
	}
}

func TestGuideFitsOneResult(t *testing.T) {
	if len(Guide) == 0 || len(Guide) >= 10_000 {
		t.Errorf("the guide has %d bytes", len(Guide))
	}
}
