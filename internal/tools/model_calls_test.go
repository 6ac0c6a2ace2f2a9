package tools_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

// The calls run in order, since some update what others drew. Each "shows" is in the result or in read_ui's answer.
func TestCallsThatAModelWrote(t *testing.T) {
	data, err := os.ReadFile("testdata/model_calls.json")
	easeltest.Check(t, err)
	calls := gjson.GetBytes(data, "calls").Array()
	if len(calls) == 0 {
		t.Fatal("there are no calls")
	}
	p := workInProgress(t)
	for _, c := range calls {
		r, err := p.Try(t.Context(), c.Get("tool").Str, c.Get("arguments").Raw)
		easeltest.Check(t, err)
		got := r.Text()
		if r.Get("code").Exists() != c.Get("refused").Bool() || r.Get("repairs.#").Int() != c.Get("repairs").Int() {
			t.Errorf("%s gave %s", c.Get("name"), got)
			continue
		}
		if !c.Get("refused").Bool() {
			read := p.Call("read_ui", c.Get("arguments.{surface_id}").Raw)
			got += "\n" + read.Get("{target}").Raw
			for _, line := range read.Get("outline").Array() {
				got += "\n" + line.Str
			}
		}
		for _, want := range c.Get("shows").Array() {
			if !strings.Contains(got, want.Str) {
				t.Errorf("%s, meant as %q, lacks %q:\n%s", c.Get("name"), c.Get("intent"), want.Str, got)
			}
		}
	}
}

// workInProgress is a project on a branch of two commits, with staged, unstaged and untracked changes.
func workInProgress(t *testing.T) *easeltest.Project {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	picture, err := base64.StdEncoding.DecodeString(
		"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")
	easeltest.Check(t, err)
	files := map[string]string{
		"plan.md":       "# Retry plan\n\n## Goal\nRetry failed uploads.\n\n## Steps\n1. Add backoff\n2. Add jitter\n\n## Risks\nDuplicates.\n",
		"src/server.go": "package src\n\n",
		"src/util.py":   "def parse(s):\n    return s.split(\",\")\n",
		"src/config.ts": "export const port = 80\n",
		"old.json":      `{"retries":1}`,
		"new.json":      `{"retries":5}`,
		"results.json":  `[{"test":"login","ms":120,"status":"pass"},{"test":"upload","ms":900,"status":"fail"}]`,
		"sales.csv": "month,region,revenue,cost\n2026-01,EU,120,80\n2026-01,US,200,120\n2026-02,EU,140,85\n2026-02,US,210,130\n" +
			"2026-03,EU,160,90\n2026-03,US,190,125\n",
		"build.log":       strings.Repeat("compiling\n", 200) + "ERROR undefined: Foo\nbuild failed\n",
		"mock/index.html": `<!doctype html><link rel="stylesheet" href="style.css"><h1>Sign in</h1>`,
		"mock/style.css":  "h1{color:teal}",
		"docs/arch.mmd":   "graph TD\n  Web-->API\n",
		"shot.png":        string(picture),
		"fix.patch":       "--- a/src/config.ts\n+++ b/src/config.ts\n@@ -1 +1 @@\n-export const port = 80\n+export const port = 8080\n",
	}
	for i := range 60 {
		files["src/server.go"] += fmt.Sprintf("func F%d() {}\n", i+1)
	}
	p := easeltest.StartProject(t, files)
	git := func(commands ...string) {
		for _, command := range commands {
			cmd := exec.Command("git", strings.Fields("-c user.name=A -c user.email=a@example.com "+command)...)
			cmd.Dir = p.Dir
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("git %s: %v: %s", command, err, out)
			}
		}
	}
	add := func(path, text string) { p.Write(path, files[path]+text) }
	git("init -b main", "add -A", "commit -m init", "checkout -b feature")
	for _, name := range []string{"retry", "jitter"} {
		add("src/"+name+".go", "package src\n\nfunc "+name+"() {}\n")
		git("add -A", "commit -m "+name)
	}
	add("src/config.ts", "export const staged = true\n")
	git("add -A")
	add("src/util.py", "# unstaged\n")
	add("src/server.go", "func Extra() {}\n")
	add("notes.txt", "untracked\n")
	return p
}
