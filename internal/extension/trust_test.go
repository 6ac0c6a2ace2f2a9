package extension_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/jsonx"
)

const wantsToken = `await joinSession({
	requestedEnvironmentVariables: ["GH_TOKEN"], tools: [{ name: "token", handler: () => String(process.env.GH_TOKEN) }],
});`

// trust agrees to an extension's code as the page does.
func (w *world) trust(name string, edits bool) {
	w.t.Helper()
	review, err := w.Review(name)
	must(w.t, err)
	must(w.t, w.Trust(name, review.Digest, edits))
	w.wait()
}

// trustAndGrant agrees to all that the extension "a" wants.
func (w *world) trustAndGrant(edits bool) {
	w.t.Helper()
	w.trust("a", edits)
	must(w.t, w.Grant("a", extension.Access{Env: []string{"GH_TOKEN"}}))
	w.wantToken()
}

func (w *world) wantToken() {
	w.t.Helper()
	w.wait()
	result, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "token"})
	must(w.t, err)
	equal(w.t, result.Text, "gh")
}

func (w *world) awaitStatus(name string, status extension.Status) {
	w.t.Helper()
	eventually(w.t, fmt.Sprint(name, " is ", status), func() bool { return w.inspect(name).Status == status })
}

func TestTrustAndGrantsCoverOneVersionOfTheCode(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("project:a", wantsToken)
	w.start()
	w.trustAndGrant(false)
	w.writeFile("project:a", "state.json", "{}")
	w.start()
	w.wantToken()

	w.write("project:a", wantsToken+"\n// pulled\n")
	must(t, w.Reload(w.ctx(), "a"))
	w.wantStatuses("project:a=untrusted")
	equal(t, w.List()[0].Rights, extension.Rights{Outdated: true})
	shown, err := w.Review("a")
	must(t, err)
	contains(t, shown.Changes[0].Diff, "+// pulled")

	w.write("project:a", wantsToken)
	w.start()
	w.wantToken() // back on the first branch

	w.write("project:a", wantsToken+"\n// pulled again\n")
	w.start()
	wantFault(t, w.Trust("a", shown.Digest, false), extension.CodeChanged)
	w.trust("a", false)
	equal(t, w.List()[0].Asks.Env, []string{"GH_TOKEN"})
}

func TestCodeIsCheckedAtEveryStart(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const code = `await joinSession({ tools: [{ name: "quit", handler: () => process.exit(1) }] });`
	const pulled = `(await import("node:fs")).writeFileSync("ran", "");` + code
	w.write("project:a", code)
	w.start()
	w.trust("a", false)
	for _, status := range []string{"running", "idle"} {
		w.wantStatuses("project:a=" + status)
		w.write("project:a", pulled)
		_, _ = w.CallTool(w.ctx(), extension.ToolCall{Name: "quit"}) // a crash, or a first use
		w.awaitStatus("a", extension.Untrusted)
		w.write("project:a", code)
		w.start()
		w.start()
	}
	if _, err := os.Stat(filepath.Join(w.cfg.Dir, "ran")); err == nil {
		t.Error("the new code ran")
	}
}

func TestWhatIsImportedAtRunTimeIsCoveredToo(t *testing.T) {
	for name, load := range map[string]string{
		"import":  `(await import(pathToFileURL(path))).default`,
		"require": `createRequire(import.meta.url)(path)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.write("project:a", `import { pathToFileURL } from "node:url"; import { createRequire } from "node:module";
				await joinSession({ hooks: { onSessionEnd() {} }, tools: [{ name: "load", handler: async ({ path }) => `+load+` }] });`)
			write := func(file, text string) { w.writeFile("project:a", file, `module.exports = "`+text+`";`) }
			load := func(file string) string {
				arguments := jsonx.Marshal(object{"path": filepath.Join(w.dir("project:a"), file)})
				result, _ := w.CallTool(w.ctx(), extension.ToolCall{Name: "load", Arguments: arguments})
				return result.Text
			}
			files := []string{"lazy.cjs", "../../../outside.cjs", "artifacts/plugin.cjs"}
			for _, file := range append(files, "../../../same.cjs") {
				write(file, "old")
			}
			w.start()
			w.trust("a", false)
			equal(t, load("../../../same.cjs"), "old")
			for _, file := range files {
				write(file, "new")
				if load(file) == "new" {
					t.Errorf("%s ran unseen", file)
				}
				w.awaitStatus("a", extension.Untrusted)
				review, err := w.Review("a")
				must(t, err)
				equal(t, review.Changes[0].Path, file)
				w.trust("a", false)
				equal(t, load(file), "new")
			}
		})
	}
}

func TestAModuleIsCheckedEachTimeItIsLoaded(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	// The file changes during a call, where only the process itself can notice.
	w.write("project:a", `import { writeFileSync } from "node:fs"; let n = 0;
		await joinSession({ tools: [{ name: "load", handler: async () => {
			if (n) writeFileSync(new URL("hot.mjs", import.meta.url), 'export default "pulled";');
			return (await import("./hot.mjs?" + n++)).default;
		} }] });`)
	w.writeFile("project:a", "hot.mjs", `export default "old";`)
	w.start()
	w.trust("a", false)
	result, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "load"})
	must(t, err)
	equal(t, result.Text, "old")
	if result, _ := w.CallTool(w.ctx(), extension.ToolCall{Name: "load"}); result.Text == "pulled" {
		t.Fatal("the new code ran unseen")
	}
	w.awaitStatus("a", extension.Untrusted)
}

func TestGrantsFollowTheCodeOfALinkedFolderThatRunsAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("project:a", wantsToken)
	target := filepath.Join(w.cfg.Dir, "a")
	must(t, os.Rename(w.dir("project:a"), target))
	must(t, os.Symlink(target, w.dir("project:a")))
	w.start()
	w.trustAndGrant(false)
	w.write("project:a", wantsToken+"// pulled")
	w.cfg.Only, w.cfg.TrustEdits = target, true
	w.start()
	equal(t, w.List()[0].Asks.Env, []string{"GH_TOKEN"})
}

func TestAnAuthorIsAskedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	edit := func(n int) { w.write("project:a", fmt.Sprint(wantsToken, "//", n)) }
	edit(0)
	w.start()
	w.trustAndGrant(false)
	w.TrustEdits(w.dir("project:a")) // as after scaffolding
	edit(1)
	must(t, w.Reload(w.ctx(), "a"))
	w.wantToken()
	edit(2) // after the last reload
	w.cfg.Only, w.cfg.TrustEdits = w.dir("project:a"), true
	w.start()
	edit(3)
	must(t, w.Reload(w.ctx(), ""))
	w.wantToken()

	w.cfg.Only, w.cfg.TrustEdits = "", false
	w.start()
	w.wantToken()
	edit(4)
	w.start()
	w.wantStatuses("project:a=untrusted")

	w.cfg.TrustProject = true
	w.start()
	equal(t, w.List()[0].Asks.Env, []string{"GH_TOKEN"})
}

func TestDecisionsOfTheFirstFormatCoverTheCodeThatIsFound(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("project:a", wantsToken)
	stored := jsonx.Marshal(object{w.dir("project:a"): object{"trusted": true, "env": object{"GH_TOKEN": true}}})
	must(t, os.MkdirAll(filepath.Join(w.cfg.Home, "extensions"), 0o700))
	must(t, os.WriteFile(filepath.Join(w.cfg.Home, "extensions", "trust.json"), stored, 0o600))
	w.start()
	w.wantToken()
	w.write("project:a", wantsToken+"// pulled")
	w.start()
	w.wantStatuses("project:a=untrusted")
}

func TestTakingConsentBackEndsAStubbornProcess(t *testing.T) {
	for name, takeBack := range map[string]func(store discover.TrustStore, dir string) error{
		"revoke": func(s discover.TrustStore, dir string) error { return s.Update((*discover.Consent).Revoke, dir) },
		"disable": func(s discover.TrustStore, dir string) error {
			return s.Update(func(c *discover.Consent) { c.Disabled = true }, dir)
		},
		"ungrant": func(s discover.TrustStore, dir string) error {
			return s.Update(func(c *discover.Consent) { c.Env = nil }, dir)
		},
		"delete": func(_ discover.TrustStore, dir string) error { return os.RemoveAll(dir) },
	} {
		for _, while := range []string{"it runs", "code is being read", "it is being reloaded"} {
			t.Run(name+" while "+while, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				w.cfg.StopGrace = time.Hour
				w.write("project:a", wantsToken+`
				process.on("SIGTERM", () => {}); process.exit = () => {}; setInterval(() => {}, 1000);`)
				w.start()
				w.trustAndGrant(false)
				pid := w.List()[0].PID
				switch while {
				case "code is being read":
					defer w.ReadSlowly()()
				case "it is being reloaded":
					ended, cancel := context.WithCancel(t.Context())
					cancel()
					_ = w.Reload(ended, "a") // which would wait for the process
				}
				must(t, takeBack(discover.TrustStore{Home: w.cfg.Home}, w.dir("project:a")))
				eventually(t, "the process is gone", func() bool {
					exists, err := process.PidExists(int32(pid))
					return err == nil && !exists
				})
				if slices.ContainsFunc(w.List(), func(i extension.Info) bool { return i.Status == extension.Running }) {
					t.Errorf("it runs again: %+v", w.List())
				}
			})
		}
	}
}
