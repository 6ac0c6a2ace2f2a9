package check

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/scaffold"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixtures unpacks the extensions in testdata, under a name that a file URL has to escape.
func fixtures(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	dir = filepath.Join(dir, "my café")
	archive, err := txtar.ParseFile("testdata/extensions.txtar")
	must(t, err)
	must(t, txtar.Write(archive, dir))
	return dir
}

func run(t *testing.T, cfg Config) *Report {
	t.Helper()
	cfg.Runtime.Dir, cfg.Runtime.ReservedTools = t.TempDir(), []string{"render_ui"}
	cfg.Runtime.Environ = append(os.Environ(), "DEMO_TOKEN=1")
	report, err := Run(t.Context(), cfg)
	must(t, err)
	return report
}

// problems returns each warning and failure as "status check", without repeats.
func problems(r *Report) string {
	var all []string
	for _, f := range r.Findings {
		if f.Status == Warn || f.Status == Fail {
			all = append(all, fmt.Sprint(f.Status, " ", f.Check))
		}
	}
	return strings.Join(slices.Compact(all), ", ")
}

func TestPitfalls(t *testing.T) {
	dir := fixtures(t)
	goes := Config{Actions: []Action{{Name: "go"}}}
	brief := Config{Runtime: extension.Config{StopGrace: 2 * time.Second}}
	for _, tt := range []struct {
		name string
		cfg  Config
		want string // every problem
		says string // part of the report
	}{
		{"typescript", Config{}, "fail files", "Compile extension.ts"},
		{"wrong-suffix", Config{}, "warn files", "named extension.mjs"},
		{"sdk-dependency", Config{}, "warn files", "Remove that dependency"},
		{"syntax-error", Config{}, "fail load", "(extension.mjs:1)"},
		{"missing-package", Config{}, "fail load", "Fix: Run `npm install`"},
		{"never-joins", Config{}, "fail load", "Fix: Call `await joinSession"},
		{"refused-tool", Config{}, "warn discovery", "oneOf at the top level"},
		{"no-description", Config{}, "fail load", "Fix: Correct that"},
		{"reserved-action", Config{}, "fail load", "Fix: Rename the action"},
		{"taken-tool", Config{}, "fail load", "Fix: Give each tool"},
		{"common-tool", Config{}, "warn discovery", `"common-tool_search"`},
		{"replaces-prompt", Config{}, "fail discovery", `Use mode "append"`},
		{"wants-secret", Config{}, "warn load", "without DEMO_TOKEN"},
		{"no-handler", Config{}, "fail handlers", `"go" has no handler`},
		{"console-log", Config{}, "fail stdout", `console.log printed "starting" at extension.mjs:2`},
		{"raw-stdout", Config{}, "fail stdout", `starting\n`},
		{"context-id", Config{}, "fail context", "open reads ctx.id at extension.mjs:2"},
		{"open-throws", Config{}, "fail open", "--input"},
		{"needs-program", Config{}, "warn open", "not installed here"},
		{"needs-program", goes, "fail open", "not-installed ENOENT"},
		{"needs-input", Config{}, "warn open", "was not opened"},
		{"needs-input", Config{Input: json.RawMessage(`{}`)}, "fail open", "path"},
		{"needs-input", Config{Input: json.RawMessage(`{"path":"a"}`)}, "", "refused by 1 schema"},
		{"remote-url", Config{}, "fail open", "127.0.0.1"},
		{"bare-url", Config{}, "fail open", "Return an object from open"},
		{"names-own-port", Config{}, "warn page", "Use relative URLs"},
		{"all-interfaces", Config{}, "fail loopback", "at extension.mjs:4"},
		{"not-found", Config{}, "fail page", "404"},
		{"redirects-away", Config{}, "fail page", "not on loopback"},
		{"not-html", Config{}, "warn page", "Content-Type"},
		{"action-throws", goes, "fail action", "go threw"},
		{"returns-error", goes, "fail action", "Throw new CanvasError"},
		{"returns-wrapper", goes, "fail action", "Return the value itself"},
		{"returns-failure", goes, "warn action", "Throw new CanvasError"},
		{"not-a-schema", Config{}, "warn input", "refuses nothing"},
		{"fixed-port", Config{}, "fail reopen", "EADDRINUSE"},
		{"server-for-each-open", Config{}, "warn reopen, warn close", "Map by ctx.instanceId"},
		{"closes-shared-server", Config{}, "warn reopen", "broke the other"},
		{"no-rehydration", Config{}, "fail reload", "Load the state from files"},
		{"close-hangs", brief, "fail close", "closeAllConnections"},
		{"close-throws", Config{}, "fail close", "TypeError"},
		{"ignores-sigterm", brief, "fail exit", "process.exit()"},
		{"leaves-child", Config{}, "fail exit", "started at extension.mjs:3"},
		{"crashes", goes, "fail action, fail exit", "crashed during the check: Error: nobody awaits this"},
		{"careful", goes, "", "refused by 2 schemas"},
		{"not-html", Config{Canvas: "mian"}, "fail discovery", "one of: main"},
		{"returns-error", Config{Actions: []Action{{Name: "og"}}}, "fail discovery", "one of: go"},
	} {
		if runtime.GOOS == "windows" && (tt.name == "ignores-sigterm" || tt.name == "careful") {
			continue // Windows has no SIGTERM to handle
		}
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			tt.cfg.Dir = filepath.Join(dir, tt.name)
			report := run(t, tt.cfg)
			if got := problems(report); got != tt.want || !strings.Contains(report.String(), tt.says) {
				t.Errorf("got %q, want %q and the words %q:\n%s", got, tt.want, tt.says, report)
			}
			if report.OK == strings.Contains(tt.want, "fail") {
				t.Errorf("OK is %v", report.OK)
			}
			for _, f := range report.Findings {
				if (f.Fix != "") != (f.Status == Warn || f.Status == Fail) {
					t.Errorf("only a warning or a failure has a fix, and each does: %+v", f)
				}
			}
		})
	}
}

func TestScaffoldsPass(t *testing.T) {
	for kind, want := range map[string]string{
		scaffold.Basic:  "files load discovery reload exit stdout loopback",
		scaffold.Canvas: "files load discovery handlers open page action input reserved reopen reload close exit stdout loopback",
	} {
		entry, err := scaffold.Create(t.TempDir(), "todo", kind)
		must(t, err)
		cfg := Config{Dir: filepath.Dir(entry), Strict: true}
		if kind == scaffold.Canvas {
			cfg.Actions = []Action{{"add_item", json.RawMessage(`{"text":"Ship it"}`)}}
		}
		report := run(t, cfg)
		var passed []string
		for _, f := range report.Findings {
			if f.Status == Pass {
				passed = append(passed, f.Check)
			}
		}
		if diff := cmp.Diff(strings.Fields(want), passed); diff != "" || !report.OK {
			t.Errorf("%s:\n%s\n%s", kind, diff, report)
		}
	}
}
