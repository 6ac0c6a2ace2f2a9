package setup_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/setup"
)

type files = map[string]string

// A user has a home with some files, and no agent on the PATH.
type user struct {
	*testing.T
	setup.Machine
	agent agents.Agent
}

func newUser(t *testing.T, id string, home files) user {
	t.Setenv("PATH", t.TempDir())
	u := user{T: t, Machine: setup.Machine{
		Home: t.TempDir(), State: t.TempDir(), Program: "/opt/it's here/easel", Getenv: func(string) string { return "" },
		Pinned: map[string]string{"EASEL_HOME": `/state "quoted"`}, Passed: []string{"DISPLAY"}, DisplayTools: []string{"render_ui", "read_ui"},
	}}
	var err error
	u.agent, err = agents.Lookup(id)
	u.check(err)
	u.write(home)
	return u
}

func (u user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) write(home files) {
	for name, content := range home {
		path := filepath.Join(u.Home, name)
		u.check(os.MkdirAll(filepath.Dir(path), 0o700))
		u.check(os.WriteFile(path, []byte(content), 0o600))
	}
}

func (u user) files() files {
	all := files{}
	u.check(fs.WalkDir(os.DirFS(u.Home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(u.Home, name))
		all[name] = string(data)
		return err
	}))
	return all
}

// run sets up or removes, and returns how many steps that took.
func (u user) run(remove bool) int {
	u.Helper()
	before := u.files()
	plan, err := u.Plan(u.agent, remove)
	u.check(err)
	u.unchanged("planning", before)
	u.check(plan.Apply(u.Context(), func(setup.Step) {}))
	return len(plan.Steps)
}

func (u user) unchanged(by string, want files) {
	u.Helper()
	if diff := cmp.Diff(want, u.files()); diff != "" {
		u.Errorf("%s changed the files:\n%s", by, diff)
	}
}

// settings are the files that are edited, for each agent.
func settings() map[string][]string {
	return map[string][]string{
		"claude": {".claude.json", ".claude/settings.json"}, "codex": {".codex/hooks.json"}, "gemini": {".gemini/settings.json"},
		"opencode": {".config/opencode/opencode.jsonc"}, "copilot": {".copilot/mcp-config.json"},
	}
}

// roundTrip checks that setting up adds Easel beside every word that is there, once, and can be undone exactly.
func (u user) roundTrip(home files) {
	u.run(false)
	after := u.files()
	for name, original := range home {
		for _, word := range strings.FieldsFunc(original, func(r rune) bool { return strings.ContainsRune(" \t\r\n{}[],", r) }) {
			if !strings.Contains(after[name], word) {
				u.Errorf("%s has lost %q", name, word)
			}
		}
		_, err := hujson.Parse([]byte(strings.TrimPrefix(after[name], "\ufeff")))
		if strings.HasSuffix(name, ".toml") {
			err = toml.Unmarshal([]byte(after[name]), new(any))
		}
		if err != nil || !strings.Contains(after[name], "easel") {
			u.Errorf("%s is not set up (%v):\n%s", name, err, after[name])
		}
	}
	if n := u.run(false); n > 0 {
		u.Errorf("a second run took %d steps", n)
	}
	u.run(true)
	u.unchanged("setting up and removing", home)
	if n := u.run(true); n > 0 {
		u.Errorf("a second removal took %d steps", n)
	}
}

func TestJSONSettingsAreKeptAndRestored(t *testing.T) {
	const lived = `// Mine
{
	"theme": "dark", // for the night
	"big": 12345678901234567890,
	"mcpServers": {"other": {"command": "x"}},
	"mcp": {
		/* none yet */
	},
	"permissions": {"allow": ["Bash(ls)", "mcp__easel__read_ui",],},
	"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], "AfterAgent": []} // last
}`
	for style, content := range map[string]string{
		"lived in": lived, "from Windows": "\ufeff" + strings.ReplaceAll(lived, "\n", "\r\n"),
		"one line": `{"a":1}`, "no members": "{}\n", "empty": "", "empty lists": `{"mcpServers": {}, "mcp": {}, "hooks": {}}`,
	} {
		for id, names := range settings() {
			t.Run(id+"/"+style, func(t *testing.T) {
				home := files{}
				for _, name := range names {
					home[name] = content
				}
				newUser(t, id, home).roundTrip(home)
			})
		}
	}
}

func TestTOMLSettingsAreKeptAndRestored(t *testing.T) {
	const lived = "# Mine\nmodel = \"m\" # fast\n\n[mcp_servers.other]\ncommand = \"x\"\n\n# The end\n"
	for _, content := range []string{lived, strings.ReplaceAll(lived, "\n", "\r\n"), `model = "m"`, ""} {
		home := files{".codex/config.toml": content}
		newUser(t, "codex", home).roundTrip(home)
	}
}

func TestAFreshHomeIsLeftEmpty(t *testing.T) {
	for id := range settings() {
		newUser(t, id, nil).roundTrip(files{})
	}
}

func TestWhatTheUserAddsLaterStays(t *testing.T) {
	u := newUser(t, "codex", nil)
	u.run(false)
	const config, later = ".codex/config.toml", "\n# Later\n[projects.a]\ntrust_level = \"trusted\"\n"
	flagged := strings.Replace(u.files()[config], "'codex'", "'codex', '--html-network'", 1)
	u.write(files{config: flagged + later, ".codex/skills/easel-ui/notes.md": "mine"})

	u.Program = "/moved/easel"
	u.run(false)
	now := u.files()
	if both := now[config] + now[".codex/hooks.json"]; strings.Contains(both, "here/easel") || !strings.Contains(both, "--html-network") {
		t.Errorf("after the program has moved:\n%s", both)
	}
	u.run(true)
	u.unchanged("removing", files{config: later, ".codex/skills/easel-ui/notes.md": "mine"})
}

func TestCodexApprovesDisplayToolsUnlessTheUserHasChosen(t *testing.T) {
	const config, server = ".codex/config.toml", "[mcp_servers.easel]\ncommand = 'easel'\nargs = ['mcp']\n"
	for chosen, approvals := range map[string]int{
		"": 2,
		"[mcp_servers.easel.tools.read_ui]\napproval_mode = 'prompt'\n": 1,
		"default_tools_approval_mode = 'prompt'\n":                      0,
	} {
		u := newUser(t, "codex", files{config: server + chosen})
		u.run(false)
		if now := u.files()[config]; strings.Count(now, "approval_mode = 'approve'") != approvals {
			t.Errorf("want %d approvals in:\n%s", approvals, now)
		}
	}
}

func TestSettingsThatCannotBeEditedAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ id, name, content, reason string }{
		{"claude", ".claude/settings.json", `{"a":`, "not valid JSON (line 2"},
		{"claude", ".claude.json", `[]`, "must hold a JSON object"},
		{"gemini", ".gemini/settings.json", `{"hooks":[]}`, `"hooks" must be an object`},
		{"gemini", ".gemini/settings.json", `{"mcpServers":{"easel":{"command":"paint"}}}`, `a server named "easel"`},
		{"copilot", ".copilot/mcp-config.json", "\xff\xfe{\x00}\x00", "not in UTF-8"},
		{"codex", ".codex/config.toml", "a = 1\nb = \n", "not valid TOML (line 2"},
		{"codex", ".codex/config.toml", `mcp_servers = { other = { command = "x" } }`, "not written as [mcp_servers.NAME] tables"},
	} {
		home := files{c.name: c.content}
		u := newUser(t, c.id, home)
		if _, err := u.Plan(u.agent, false); err == nil || !strings.Contains(err.Error(), c.reason) ||
			!strings.Contains(err.Error(), filepath.Base(c.name)) {
			t.Errorf("%s: got %v, want %q", c.content, err, c.reason)
		}
		u.unchanged("a refusal", home)
	}
}

func TestALinkedFileStaysLinked(t *testing.T) {
	home := files{"dotfiles/gemini.json": "{}", ".gemini/GEMINI.md": ""}
	u := newUser(t, "gemini", home)
	u.check(os.Symlink("../dotfiles/gemini.json", filepath.Join(u.Home, ".gemini/settings.json")))
	u.run(false)
	if got := u.files()["dotfiles/gemini.json"]; !strings.Contains(got, "mcpServers") {
		t.Errorf("the link's target is %s", got)
	}
}

func TestASettingThatSwitchesEaselOffIsNamedAndKept(t *testing.T) {
	for _, c := range []struct{ id, name, content string }{
		{"claude", ".claude/settings.json", `{"disableAllHooks":true}`},
		{"codex", ".codex/config.toml", "[features]\nhooks = false\n"},
		{"codex", ".codex/config.toml", "[mcp_servers.easel]\ncommand = 'easel'\nargs = ['mcp']\nenabled = false\n"},
		{"gemini", ".gemini/settings.json", `{"hooksConfig":{"enabled":false}}`},
		{"gemini", ".gemini/mcp-server-enablement.json", `{"easel":{"enabled":false}}`},
		{"opencode", ".config/opencode/opencode.json", `{"mcp":{"easel":{"command":["easel","mcp"],"enabled":false}}}`},
		{"copilot", ".copilot/settings.json", `{"disabledMcpServers":["other","easel"]}`},
	} {
		u := newUser(t, c.id, files{c.name: c.content})
		u.run(false)
		plan, err := u.Plan(u.agent, false)
		u.check(err)
		if !strings.Contains(strings.Join(plan.Manual, " "), filepath.Base(c.name)+": it switches off") {
			t.Errorf("%s: the user is told %q", c.content, plan.Manual)
		}
	}
}
