package setup_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/setup"
)

func TestAProgramInACacheIsRegisteredAsACopy(t *testing.T) {
	for _, path := range []string{
		".npm/_npx/0123/node_modules/@scope/easel-linux-x64/bin/easel",
		".cache/go-build/01/0123-d/easel",
		"cache/01/" + strings.Repeat("0123abcd", 8) + "-d/easel",
		"tmp/go-build123/b001/exe/easel",
	} {
		t.Run(path, func(t *testing.T) {
			u := newUser(t, "gemini", nil)
			self := filepath.Join(u.Home, path)
			u.check(u.Locate(self))
			if filepath.Dir(u.Program) != filepath.Join(u.State, "bin") {
				t.Fatalf("the program is %s", u.Program)
			}
			for _, version := range []string{"version 1", "version 2"} {
				u.write(files{path: version})
				plan, err := u.Plan(u.agent, false)
				u.check(err)
				if kept, _ := os.ReadFile(u.Program); string(kept) == version {
					t.Fatal("planning made the copy")
				}
				u.check(plan.Apply(t.Context(), func(setup.Step) {}))
				if kept, err := os.ReadFile(u.Program); string(kept) != version {
					t.Fatalf("the copy holds %q (%v), want %q", kept, err, version)
				}
				if plan, err = u.Plan(u.agent, false); err != nil || len(plan.Steps) > 0 {
					t.Fatalf("a second setup would take %v (%v)", plan.Steps, err)
				}
			}
			settings := u.files()[".gemini/settings.json"]
			if !strings.Contains(settings, string(jsonx.Marshal(u.Program))) || strings.Contains(settings, path) {
				t.Errorf("the settings should name only the copy:\n%s", settings)
			}
		})
	}
}

func TestAnInstalledProgramIsRegisteredWhereItIs(t *testing.T) {
	u := newUser(t, "gemini", files{"go/bin/easel": "program"})
	self := filepath.Join(u.Home, "go", "bin", "easel")
	u.check(u.Locate(self))
	u.check(u.KeepProgram(t.Context()))
	if kept, _ := os.ReadDir(u.State); u.Program != self || len(kept) > 0 {
		t.Errorf("the program is %s, and Easel's folder holds %v", u.Program, kept)
	}
}
