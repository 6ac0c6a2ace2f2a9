package agents

import (
	"errors"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestBareCodexKeepsTheUsersProviderAndNoServer(t *testing.T) {
	own := `{"model_provider":"office","features.shell_tool":true,"mcp_servers":{"chat":{"command":"x"}}}`
	site := Site{Dir: `C:\a&b`, Getenv: func(string) string { return own }, Output: func(args ...string) ([]byte, error) {
		if command := strings.Join(args, " "); strings.Contains(command, "&") {
			t.Errorf("a shell would split %s", command)
		}
		return []byte(`[{"name":"mail","transport":{"command":"mail"}},{"name":"wiki","transport":{"url":"http://wiki.invalid"}}]`), nil
	}}
	_, env, err := bareCodex(site)
	if err != nil {
		t.Fatal(err)
	}
	got := gjson.Get(strings.TrimPrefix(env[0], "CODEX_CONFIG="),
		`[model_provider,features.shell_tool,features\.shell_tool,mcp_servers.@keys,mcp_servers.@values.#.enabled]`).Raw
	if want := `["office",false,["mail","wiki"],[false,false]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	site.Output = func(...string) ([]byte, error) { return nil, errors.New("broken") }
	if _, _, err := bareCodex(site); err == nil {
		t.Error("it would run with servers that could not be listed")
	}
}
