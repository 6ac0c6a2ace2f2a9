package setup_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/setup"
)

// shopURL serves a server that takes the token "s3cret", and otherwise wants a sign-in.
func shopURL(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "application/json"); r.Header.Get("Authorization") != "Bearer s3cret" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"id":1,"result":{}}`)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/mcp?key=s3cret"
}

// withServers returns a user whose one settings file has $URL and $HERE filled in.
func withServers(t *testing.T, id, name, content string) user {
	u := newUser(t, id, nil)
	u.Dir = filepath.Join(u.Home, "project", "below")
	u.Getenv = func(name string) string { return map[string]string{"TOKEN": "s3cret"}[name] }
	here := filepath.ToSlash(filepath.Dir(u.Dir))
	u.write(files{name: strings.NewReplacer("$URL", shopURL(t), "$HERE", here).Replace(content)})
	return u
}

func (u user) wrap(name string, remove bool) int {
	u.Helper()
	before := u.files()
	plan, err := u.PlanWrap(u.Context(), u.agent, name, remove)
	u.check(err)
	u.unchanged("planning", before)
	u.check(plan.Apply(u.Context(), func(setup.Step) {}))
	return len(plan.Steps)
}

func (u user) wrapped() (names string) {
	all, err := u.Servers(u.agent)
	u.check(err)
	for _, s := range all {
		if s.Wrapper == u.Program {
			names += s.Name + ";"
		}
	}
	return names
}

// Each file has a command and a URL, in the agent's own words.
func serverFiles() [][3]string {
	return [][3]string{
		{"claude", ".claude.json", `{"projects": {"/elsewhere": {"mcpServers": {"local": {"command": "other"}}},
  "$HERE": {"mcpServers": {"local": {"type": "stdio", "command": "shop", "args": ["--old"], "env": {}}}}},
  "mcpServers": {"far": {"type": "http", "url": "$URL", "headers": {"Authorization": "Bearer ${TOKEN}", "X-Age": "${AGE:-old}"}}}}`},
		{"codex", ".codex/config.toml", `model = "m" # mine
[mcp_servers.local]
# Keep this
command = "shop" # why
args = [
  "--old", # a flag
]
env_vars = ["DISPLAY"]
[mcp_servers."far"]
url = "$URL"
bearer_token_env_var = "TOKEN"
env_http_headers.X-Team = "TEAM"
tool_timeout_sec = 5.0

[other]
a = '''
[mcp_servers.far]'''
[mcp_servers.local.env]
A = "b"
[mcp_servers.far.http_headers]
X-Age = "old"`},
		{"gemini", ".gemini/settings.json", `{
	"mcpServers": {
		"local": {"command": "shop", /* Keep this */ "args": ["--old"], "trust": true},
		"far": {
			"httpUrl": "$URL", // mine
			"headers": {"Authorization": "Bearer $TOKEN", "X-Age": "old"},
		},
	},
}`},
		{"opencode", ".config/opencode/opencode.jsonc", `{"mcp": {"local": {"type": "local", "command": ["shop", "--old"]},
  "far": {"type": "remote", "url": "$URL", "oauth": false, "headers": {"Authorization": "Bearer {env:TOKEN}", "X-Age": "old"}}}}`},
		{"copilot", ".copilot/mcp-config.json", `{"mcpServers": {"local": {"type": "local", "command": "shop", "args": ["--old"], "tools": ["*"]},
  "far": {"type": "http", "url": "$URL", "headers": {"Authorization": "Bearer s3cret", "X-Age": "old"}, "tools": ["*"]}}}`},
	}
}

func TestWrappingIsUndoneExactly(t *testing.T) {
	for _, c := range serverFiles() {
		for style, content := range map[string]string{"plain": c[2], "Windows": "\ufeff" + strings.ReplaceAll(c[2]+"\n", "\n", "\r\n")} {
			t.Run(c[0]+" "+style, func(t *testing.T) {
				u := withServers(t, c[0], c[1], content)
				original := u.files()
				if u.wrap("far", false)+u.wrap("local", false) != 2 || u.wrap("far", false) != 0 || len(u.wrapped()) != len("far;local;") {
					t.Errorf("wrapped are %s", u.wrapped())
				}
				now := u.files()[c[1]]
				if strings.Count(now, "Keep this") != strings.Count(content, "Keep this") || !strings.Contains(now, "X-Age=EASEL_WRAP_HEADER_") ||
					strings.Count(now, "s3cret") != strings.Count(original[c[1]], "s3cret") {
					t.Errorf("got %s", now)
				}
				u.wrap("local", true)
				u.run(true) // which takes away all of Easel
				u.unchanged("wrapping and removing", original)
				if left, _ := os.ReadDir(filepath.Join(u.State, "setup")); len(left) > 0 || u.wrap("far", true) != 0 {
					t.Errorf("left are %v", left)
				}
			})
		}
	}
}

func TestUnwrappingKeepsLaterChangesAndNeedsNoReceipt(t *testing.T) {
	for _, c := range serverFiles() {
		t.Run(c[0], func(t *testing.T) {
			u := withServers(t, c[0], c[1], c[2])
			u.wrap("far", false)
			u.wrap("local", false)
			if u.Program = "/moved/easel"; u.wrap("local", false) != 1 || u.wrapped() != "local;" {
				t.Errorf("after a move, wrapped are %s", u.wrapped())
			}
			u.write(files{c[1]: strings.ReplaceAll(u.files()[c[1]], "old", "new")})
			u.wrap("local", true)
			u.check(os.RemoveAll(u.State))
			u.wrap("far", true)
			now := u.files()[c[1]]
			if strings.Count(now, "new") != 2 || strings.Contains(strings.ToLower(now), "easel") || strings.Contains(now, "BROWSER") {
				t.Errorf("got %s", now)
			}
			u.wrap("far", false) // the server still gets its token
		})
	}
}

func TestWhatCannotBeWrappedIsLeftAlone(t *testing.T) {
	for entry, want := range map[string]string{
		`{"type": "http", "url": "$URL"}`:                             "cannot sign in with OAuth",
		`{"type": "http", "url": "$URL", "oauth": {"clientId": "a"}}`: "signs in with OAuth",
		`{"type": "http", "url": "$URL", "headersHelper": "token"}`:   "from a command",
		`{"type": "http", "url": "$URL", "headers": {"A": "${KEY}"}}`: "KEY, which is not set",
		`{"type": "sse", "url": "$URL"}`:                              "only commands and streamable HTTP",
		`{}`:                                                          "neither a command nor a URL",
		`3, "other": {}`:                                              `no server "shop" (they have: other)`,
	} {
		u := withServers(t, "claude", ".claude.json", `{"mcpServers": {"shop": `+entry+`}}`)
		if _, err := u.PlanWrap(t.Context(), u.agent, "shop", false); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v", entry, err)
		}
	}
	u := withServers(t, "codex", ".codex/config.toml", "[mcp_servers]\nshop = { command = 'shop' }\n")
	if _, err := u.PlanWrap(t.Context(), u.agent, "shop", false); err == nil || !strings.Contains(err.Error(), "cannot edit") {
		t.Errorf("got %v", err)
	}
}
