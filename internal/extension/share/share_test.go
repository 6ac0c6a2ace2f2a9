package share

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/bundle/bundletest"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gist"
	"github.com/easel/easel/internal/gist/gisttest"
)

type tree = bundletest.Tree

const manifest = "{\n  \"name\": \"board\",\n  \"version\": 1\n}\n"

func board(t *testing.T, files tree) string {
	dir := tree{"extension.mjs": "main"}.Write(t, filepath.Join(t.TempDir(), "board"))
	return files.Write(t, dir)
}

func pack(dir string) (*Parcel, error) { return Pack(discover.Scopes{}.Folder(discover.User, dir)) }

func mustPack(t *testing.T, dir string) *Parcel {
	t.Helper()
	p, err := pack(dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheGistHasTheFormatsFilesAndNoOthers(t *testing.T) {
	kept := tree{
		"page/app.js": "app", ".github/ci.yml": "ci", ".gitignore": "x", ".env.example": "KEY=", "build": "a file", "lib/artifacts/a.js": "code",
		".npmrc": "//host/:_authToken=${NPM_TOKEN}", "docs.md": "ghp_" + strings.Repeat("x", 36), "full": strings.Repeat("x", maxFileBytes),
	}
	files := tree{
		"node_modules/a/i.js": "x", "page/node_modules/b": "x", "dist/x": "\x00", "page/build/x": "x", ".git/config": "x", ".cache/.env": "x",
		"artifacts/mine.json": "x", ".DS_Store": "\x00", "alias.js@": "page/app.js", "web@": "page",
	}
	maps.Copy(files, kept)
	want := map[string]string{"extension.mjs": "main", "copilot-extension.json": manifest, "alias.js": "app", `web\app.js`: "app"}
	for name, content := range kept {
		want[strings.ReplaceAll(name, "/", `\`)] = content
	}
	if diff := cmp.Diff(want, mustPack(t, board(t, files)).contents); diff != "" {
		t.Error(diff)
	}
}

func TestTheAuthorsManifestStaysIfItIsRight(t *testing.T) {
	own := "\ufeff{\"name\":\"board\",\"version\":1,\"more\":true}\r\n"
	for given, want := range map[string]string{own: own, `{"name":"old","version":1}`: manifest, "{": manifest} {
		if got := mustPack(t, board(t, tree{bundle.ManifestName: given})).contents[bundle.ManifestName]; got != want {
			t.Errorf("%q was shared as %q", given, got)
		}
	}
}

func TestEveryRefusedFileIsNamed(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	_, err := pack(board(t, tree{
		"logo.png": "\x89PNG\x00", "latin1.txt": "caf\xe9", ".env": "A=1", "conf/.env.local": "A=1", "config.js": "\n\nconst t = '" + token + "'",
		"key.txt": "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("A", 64), "big.js": strings.Repeat("x", maxFileBytes+1), `a\b`: "x",
		"../outside": "x", "out@": "../outside", "up@": "..", "loop@": ".", "dangling@": "nothing", "settings@": ".env",
		"artifacts/mine": "x", "data@": "artifacts/mine",
	}))
	bundletest.WantFault(t, err, bundle.CodeRefused,
		`"logo.png" is binary`, `"latin1.txt" is binary or not UTF-8`, `".env" is the kind`,
		`"conf/.env.local" is the kind`, `"settings" is the kind`,
		`"config.js" seems to have a key or a token on line 3`, `"key.txt" seems`, `"big.js" is 1,048,577 bytes`, `"a\\b" is not the name`,
		`"out" is a link that leaves`, `"up" is a link that leaves`, `"loop" is a link to a folder that it is in`,
		`"dangling" is a link to nothing`, `"data" is a link into artifacts`)
	if strings.Contains(err.Error(), token) {
		t.Error("the error repeats the token")
	}
}

func TestWhatNoSurfaceMayShowIsNotSharedEither(t *testing.T) {
	for _, name := range []string{
		"terraform.tfstate", "client_secret_1.json", "kubeconfig", "aws-credentials.csv", ".vault-token", "secrets.yml.bak", "secret.txt",
	} {
		_, err := pack(board(t, tree{name: "x"}))
		bundletest.WantFault(t, err, bundle.CodeRefused, fmt.Sprintf("%q is the kind", name))
	}
	mustPack(t, board(t, tree{"ca.pem": "-----BEGIN CERTIFICATE-----", "credentials.example.json": "{}", "credentials.js": "x"}))
}

func TestCaps(t *testing.T) {
	many := func(n, size int) error {
		files := tree{}
		for i := range n {
			files[fmt.Sprint("f", i)] = strings.Repeat("x", size)
		}
		_, err := pack(board(t, files))
		return err
	}
	bundletest.WantFault(t, many(5, maxFileBytes), fault.LimitExceeded, "5 MiB", "f0 (1.0 MiB)")
	bundletest.WantFault(t, many(299, 1), fault.LimitExceeded, "301 files")
	if err := many(298, 1); err != nil {
		t.Error(err)
	}
}

func TestSharingAgain(t *testing.T) {
	server := gisttest.New(t)
	server.Use(t, gisttest.Token)
	dir, home := board(t, tree{"old/file.js": "x", "emptied": "x"}), t.TempDir()
	publish := func(opts Options, updated, public bool, note string) string {
		t.Helper()
		opts.Home = home
		r, err := mustPack(t, dir).Publish(t.Context(), opts)
		notes := strings.Join(r.Notes, " ")
		if err != nil || r.Updated != updated || r.Public != public || !strings.Contains(notes, note) || note == "" && notes != "" {
			t.Fatalf("got %+v, %v", r, err)
		}
		return path.Base(r.URL)
	}
	first := publish(Options{}, false, false, "")

	if err := os.RemoveAll(filepath.Join(dir, "old")); err != nil {
		t.Fatal(err)
	}
	tree{"extension.mjs": "second", "emptied": ""}.Write(t, dir)
	publish(Options{}, true, false, "")
	want := map[string]gisttest.Gist{first: {Files: map[string]string{
		"extension.mjs": "second", bundle.ManifestName: manifest, bundle.ExtrasName: "{\n  \"blank\": {\n    \"emptied\": \"\"\n  }\n}\n",
	}}}
	if diff := cmp.Diff(want, server.Gists()); diff != "" {
		t.Fatal(diff)
	}

	t.Setenv("GH_TOKEN", gisttest.Unscoped)
	_, err := mustPack(t, dir).Publish(t.Context(), Options{Home: home})
	bundletest.WantFault(t, err, gist.CodeAuth, "gist scope", first)
	t.Setenv("GH_TOKEN", gisttest.Token)

	public := publish(Options{Public: true}, false, true, "cannot make a secret gist public")
	publish(Options{}, true, true, "")
	server.Delete(public)
	publish(Options{}, false, false, "is gone")
	publish(Options{New: true}, false, false, "")

	server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		fmt.Fprint(w, `{"id":"1","files":{"extension.mjs":{"size":6,"content":"SECOND"}}}`)
		return true
	})
	publish(Options{New: true}, false, false, "extension.mjs")
}

func TestStoredMemoOpens(t *testing.T) {
	server := gisttest.New(t)
	server.Use(t, "")
	id := server.Add(map[string]string{"a": "b"})
	client, _ := gist.FromEnv()
	if g, _, err := previous(t.Context(), client, "testdata/memo-1.json", false); g.ID != id {
		t.Errorf("got the gist %q, %v", g.ID, err)
	}
}

func TestFind(t *testing.T) {
	scopes := discover.Scopes{Project: t.TempDir(), CopilotHome: t.TempDir()}
	tree{"a/extension.mjs": "x", "b/extension.mjs": "x"}.Write(t, scopes.Dir(discover.User))
	tree{"a/extension.mjs": "x"}.Write(t, scopes.Dir(discover.Project))
	for name, want := range map[string]string{"b": "user:b", "user:a": "user:a"} {
		if f, err := Find(scopes, name); f.ID != want {
			t.Errorf("Find(%q) = %q, %v", name, f.ID, err)
		}
	}
	_, err := Find(scopes, "a")
	bundletest.WantFault(t, err, extension.CodeAmbiguous, "project:a, user:a")
	_, err = Find(scopes, "../extensions/b")
	bundletest.WantFault(t, err, extension.CodeNotFound, "user:b")
}

func TestBuiltFilesAreSharedIfTheCodeUsesThem(t *testing.T) {
	for code, want := range map[string]bool{
		`import "./dist/a.js"`: true, `join(dirname(here), "dist", "a.js")`: true, "read(`${here}/dist/a.js`)": true, `serve("./dist")`: true,
		`import "./build/b.js"`: true, `const dist = 1; run("dist")`: false,
	} {
		p := mustPack(t, board(t, tree{"extension.mjs": code, "dist/a.js": "x", "build/b.js": `import "../dist/a.js"`}))
		if _, got := p.contents[`dist\a.js`]; got != want {
			t.Errorf("%s: shared %v", code, p.Files)
		}
	}
}
