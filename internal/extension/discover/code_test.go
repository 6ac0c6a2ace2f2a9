package discover

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// files has contents by path. A path that ends in "@" is a link, and one that ends in "*" is executable.
type files map[string]string

func write(t testing.TB, root string, all files) {
	t.Helper()
	for name, content := range all {
		path, mode := filepath.Join(root, strings.TrimRight(name, "@*")), os.FileMode(0o600)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if strings.HasSuffix(name, "*") {
			mode = 0o700
		}
		if strings.HasSuffix(name, "@") {
			err = os.Symlink(content, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), mode)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestWhatCountsAsCode(t *testing.T) {
	code := files{
		"ext/extension.mjs": `import "@github/copilot-sdk/extension"; import a from '../lib/a.mjs?v=1'; export * from "above/sub";
			await import(/* lazy */ "./artifacts/plugin.mjs"); require("./table.json"); require("../plain"); import "workspace";
			new Worker(new URL("../worker.js", import.meta.url)); read("./state.json"); write("./artifacts/report.html");`,
		"ext/page/index.html": "", "ext/.hidden/x.js": "", "ext/run*": "", "ext/tool.py": "", "ext/package.json": "{}", "ext/table.json": "",
		"ext/artifacts/plugin.mjs": "", "ext/node_modules/own/data.bin": "", "ext/linked@": "../elsewhere", "elsewhere/x.js": "",
		"lib/a.mjs": `import "#mapped"`, "lib/package.json": `{"imports":{"#mapped":"./b.mjs"}}`, "lib/b.mjs": "",
		"worker.js": "", "plain/index.js": "",
		"node_modules/above/package.json": `{"dependencies":{"declared":"1"}}`, "node_modules/above/i.js": `require("undeclared")`,
		"node_modules/declared/i.js": "", "node_modules/undeclared/i.js": "", "node_modules/workspace@": "../packages/w", "packages/w/i.js": "",
	}
	root := t.TempDir()
	write(t, root, code)
	write(t, root, files{
		"ext/state.json": "", "ext/notes.md": "", "ext/db.sqlite*": "", "ext/LOCK": "", "ext/artifacts/report.html": "",
		"ext/.git/hooks/x.sh":          "",
		"ext/node_modules/.cache/x.js": "", "ext/loop@": ".", "ext/dangling.js@": "nothing", "elsewhere/data.json": "", "lib/unused.mjs": "",
		"package.json": `{"name":"project"}`, "node_modules/unused/i.js": "", "node_modules/@github/copilot-sdk/i.js": "",
	})
	var want []string
	for name := range code {
		want = append(want, strings.TrimPrefix("../"+strings.TrimRight(name, "@*"), "../ext/"))
	}
	slices.Sort(want)
	r := readCode(filepath.Join(root, "ext"), nil, nil)
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(r.code.Files))); diff != "" || r.err != nil {
		t.Errorf("%v\n%s", r.err, diff)
	}
}

func TestTheCacheIsNotFooledByAFilesTime(t *testing.T) {
	dir := realPath(t.TempDir())
	path, past := filepath.Join(dir, EntryName), time.Unix(1e9, 0)
	stamp := func(content string) string {
		write(t, dir, files{EntryName: content})
		err := os.Chtimes(path, past, past)
		stamp, _, errStamp := stampOf(path)
		if err != nil || errStamp != nil {
			t.Fatal(err, errStamp)
		}
		return stamp
	}
	first := stamp("a")
	known := map[string]fileFacts{path: {Stamp: first, Hash: "remembered"}}
	if r := readCode(dir, nil, known); r.code.Files[EntryName] != "remembered" || len(r.facts) > 0 {
		t.Errorf("an unchanged file was read, or one that has just been written is kept: %v", r.facts)
	}
	for deadline := time.Now().Add(settleTime); stamp("b") == first && time.Now().Before(deadline); { // until the disk's clock ticks
		continue
	}
	if readCode(dir, nil, known).code.Files[EntryName] == "remembered" {
		t.Error("a change of the same size and time went unnoticed")
	}
}

func TestAReviewShowsWhatChanged(t *testing.T) {
	store, dir := TrustStore{Home: t.TempDir()}, t.TempDir()
	write(t, dir, files{EntryName: "a\nb\n", "same.js": "", "node_modules/@s/p/1.js": "", "node_modules/q/1.js": ""})
	if err := store.TrustFolder(dir); err != nil {
		t.Fatal(err)
	}
	write(t, dir, files{EntryName: "a\nc\n", "new.wasm": "\xff", "node_modules/@s/p/1.js": "x", "node_modules/@s/p/2.js": ""})
	code := readCode(dir, nil, nil).code
	want := Review{Digest: code.Digest, Again: true, Changes: []CodeChange{
		{EntryName, "changed", "@@ -1,2 +1,2 @@\n a\n-b\n+c\n"}, {"new.wasm", "added", ""}, {"node_modules/@s/p/", "changed", ""},
	}}
	if diff := cmp.Diff(want, store.Review(code)); diff != "" {
		t.Error(diff)
	}
}

func TestCredentialsThatCodeImportsAreNeitherShownNorCopied(t *testing.T) {
	store, dir := TrustStore{Home: t.TempDir()}, t.TempDir()
	write(t, dir, files{
		EntryName: `require("./credentials.json"); require.resolve("./.env")`, ".env.js": "a script",
		"credentials.json": "hunter2", ".env": "hunter2", ".npmrc": "hunter2",
	})
	shown := fmt.Sprint(store.Review(readCode(dir, nil, nil).code))
	if strings.Contains(shown, "hunter2") || !strings.Contains(shown, "{credentials.json added") || !strings.Contains(shown, "a script") {
		t.Errorf("the review is %s", shown)
	}
	if err := store.TrustFolder(dir); err != nil {
		t.Fatal(err)
	}
	kept, err := os.ReadFile(store.snapshotPath(dir, readCode(dir, nil, nil).code.Digest))
	if err != nil || strings.Contains(string(kept), "hunter2") {
		t.Errorf("the snapshot is %s, %v", kept, err)
	}
}

func FuzzReferences(f *testing.F) {
	f.Add("import a from './a.js'; require(/* x */ `b`); \"./")
	f.Fuzz(func(t *testing.T, text string) {
		for _, ref := range references("a.js", text) {
			if ref.To == "" || !strings.Contains(text, ref.To) {
				t.Errorf("%q is not in %q", ref.To, text)
			}
		}
	})
}

func BenchmarkReadCodeAgain(b *testing.B) {
	dir, all := b.TempDir(), files{}
	for i := range 5000 {
		all[fmt.Sprintf("node_modules/p%d/%d.js", i/50, i)] = fmt.Sprintf(`require("./%d"); require("p%d")`, i+1, i%100)
	}
	write(b, dir, all)
	store := TrustStore{Home: b.TempDir()}
	for len(readCode(dir, nil, nil).facts) < len(all) { // until every file has settled
		continue
	}
	_, _ = store.ReadCode(dir)
	for b.Loop() {
		if _, err := store.ReadCode(dir); err != nil {
			b.Fatal(err)
		}
	}
}
