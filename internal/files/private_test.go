//go:build unix

package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
)

// refusal returns why a path does not open, or "".
func refusal(folders files.Folders, path string) string {
	file, err := folders.Open(path)
	if err != nil {
		return fault.From(err).Code + ": " + err.Error()
	}
	file.Close()
	return ""
}

func TestPrivateNames(t *testing.T) {
	project := t.TempDir()
	folders := files.New(files.Places{Start: project, Project: project})
	for _, name := range append(strings.Fields(`.env .ENV .env.local .env.example.local prod.env .env. .env::$DATA a/b.pem tls.KEY
		id_rsa id_ed25519_sk id_rsa.bak .netrc .npmrc .pgpass .pgpaß x.tfstate x.tfstate.backup credentials Credentials.JSON
		credentials.csv credentials.csv.gz .git/config .GIT/HEAD .git./config sub/.git .ssh/config
		.env_backup .env2 .envold .envrc.local id_rsa_old id_rsa2 id_rsa_sample id_rsa.1 credentials.json.bak server.key.old server.key.2024-01-31
		server.pem_bak .npmrc-old .netrc.save credentials_old.json credentials2.csv secrets.yaml.tmp prod.env.1
		.env.example.bak2`), ".env ", ".g\u200cit/config") {
		absent := refusal(folders, name)
		if !folders.IsPrivate(name) {
			t.Errorf("%q is not private", name)
		}
		save(t, filepath.Join(project, name), "secret")
		if got := refusal(folders, name); got != absent || !strings.HasPrefix(got, files.CodeFileNotAllowed) {
			t.Errorf("%q: got %q, and without the file %q", name, got, absent)
		}
	}
	for name := range strings.FieldsSeq(`.env.example .env.local.sample .env.template credentials.go credentials.md id_rsa.pub
		keys.csv environment.csv .github/runs.csv .gitignore x/credentials/a.csv venv/.env/a.csv 12:30.csv
		.env_example .env-sample app.env.ts a.keyboard x.key.go credentials_test.go id_rsa_old.pub credentials_report.csv`) {
		save(t, filepath.Join(project, name), "public")
		if got := refusal(folders, name); got != "" || folders.IsPrivate(name) {
			t.Errorf("%q is private: %s", name, got)
		}
	}
}

func TestLinksToAndFromPrivateFiles(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Chdir(project)
	for _, path := range []string{"a.csv", "deep/er/.env", ".git/config", home + "/.config/gh/hosts.yml"} {
		save(t, path, "word")
	}
	for name, target := range map[string]string{
		"soft": "deep/er/.env", "dangling": "gone.pem", "git": ".git", ".npmrc": "a.csv", "config": home + "/.config",
	} {
		easeltest.Check(t, os.Symlink(target, name))
	}
	for name, target := range map[string]string{"hard": "deep/er/.env", "hosts": home + "/.config/gh/hosts.yml", "b.csv": "a.csv"} {
		easeltest.Check(t, os.Link(target, name))
	}
	folders := files.New(files.Places{Start: project, Project: project, Temp: []string{os.TempDir()}})
	for path := range strings.FieldsSeq("soft dangling git/config git/gone git/config/x .npmrc config/gh/hosts.yml config/gone hard hosts") {
		if got := refusal(folders, path); !strings.Contains(got, "is private") || !folders.IsPrivate(path) {
			t.Errorf("%s: got %q", path, got)
		}
	}
	if got := refusal(folders, "b.csv"); got != "" {
		t.Errorf("a hard link to a plain file: %s", got)
	}
}

func TestHomeFolder(t *testing.T) {
	top := t.TempDir()
	home := filepath.Join(top, "home")
	t.Setenv("HOME", home)
	all := strings.Fields("a.csv .history code/a.csv code/.cache/a.csv .config/a.csv .trees/x/a.csv .copilot/s/a.csv .copilot/a.csv state/log")
	for _, path := range append(all, ".git/HEAD", ".trees/x/.git") {
		save(t, filepath.Join(home, path), "word")
	}
	in := func(path string) string { return filepath.Join(home, path) }
	const visible = "a.csv code/a.csv code/.cache/a.csv"
	for name, c := range map[string]struct {
		places files.Places
		want   string
	}{
		"started at home":         {files.Places{Start: home, Project: home}, ""},
		"started above it":        {files.Places{Start: top, Project: top}, ""},
		"started at the root":     {files.Places{Start: "/", Project: "/"}, ""},
		"home is a repository":    {files.Places{Start: in("code"), Project: home}, "code/a.csv code/.cache/a.csv"},
		"started in a hidden one": {files.Places{Start: in(".config"), Project: in(".config")}, ""},
		"a hidden work tree":      {files.Places{Start: in(".trees/x"), Project: in(".trees/x")}, ".trees/x/a.csv"},
		"the workspace":           {files.Places{Workspace: in(".copilot/s")}, ".copilot/s/a.csv"},
		"a hidden folder named":   {files.Places{Named: []string{in(".config"), in("state")}}, ".config/a.csv"},
		"home named":              {files.Places{Named: []string{home}}, visible},
		"home in the temp folder": {files.Places{Temp: []string{top}}, visible},
		"home as the temp folder": {files.Places{Temp: []string{home, "/"}}, ""},
	} {
		c.places.State = []string{in("state")}
		folders := files.New(c.places)
		var opened []string
		for _, path := range all {
			if got := refusal(folders, "~/"+path); got == "" {
				opened = append(opened, path)
			} else if !strings.HasPrefix(got, files.CodeFileNotAllowed) {
				t.Errorf("%s: %s", name, got)
			}
		}
		if got := strings.Join(opened, " "); got != c.want {
			t.Errorf("%s: opened %q, want %q", name, got, c.want)
		}
	}
	if got := refusal(files.New(files.Places{Start: "/", Project: "/"}), in("a.csv")); !strings.Contains(got, "EASEL_ALLOW_DIR") {
		t.Errorf("at the root, got %q", got)
	}
}
