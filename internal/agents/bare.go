package agents

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// Bare says how to take the agent's own tools and MCP servers away, for a side conversation of the chat.
type Bare struct {
	// Meta is the _meta of session/new, in JSON.
	Meta string
	// Prepare is set if that takes a process of its own. It returns what to add to the command and the environment.
	Prepare func(Site) (args, env []string, err error)
	// Remarks are how its own words on the missing tools begin, which it sends as if they were the model's.
	Remarks []string
}

// A Site is where a bare agent is about to run.
type Site struct {
	// Dir is its working folder, and Scratch an empty one that lasts as long as its process.
	Dir, Scratch string
	Getenv       func(string) string
	// Output runs the chat's command with more arguments, and returns what it printed.
	Output func(args ...string) ([]byte, error)
}

type object = map[string]any

const bareClaude = `{"claudeCode":{"options":{"tools":[],"strictMcpConfig":true,"persistSession":false}}}`

// bareCodex turns off each kind of tool and each MCP server, since Codex has no switch for all of them.
func bareCodex(s Site) (args, env []string, err error) {
	// The adapter trusts the working folder, whose own servers then count too.
	trust := fmt.Sprintf(`projects={%s={trust_level="trusted"}}`, tomlString(s.Dir))
	listed, err := s.Output("cli", "mcp", "list", "--json", "-c", trust)
	if err != nil {
		return nil, nil, fmt.Errorf("list its MCP servers: %w", err)
	}
	if !gjson.ValidBytes(listed) {
		return nil, nil, fmt.Errorf("its list of MCP servers is not JSON: %.100q", listed)
	}
	servers, features := object{}, object{}
	for _, server := range gjson.ParseBytes(listed).Array() {
		// A plugin's server is in no settings file, and an entry with no transport is an error.
		off := object{"enabled": false, "command": "none"}
		if server.Get("transport.url").Exists() {
			off = object{"enabled": false, "url": "http://none.invalid"}
		}
		servers[server.Get("name").Str] = off
	}
	for name := range strings.FieldsSeq(`apps browser_use code_mode code_mode_only computer_use goals image_generation memories
		multi_agent multi_agent_v2 plugins request_permissions_tool shell_tool sleep_tool standalone_web_search tool_suggest
		unified_exec view_image`) {
		features[name] = false
	}
	off := object{"enabled": false}
	env, err = s.overlay("CODEX_CONFIG", object{
		"mcp_servers": servers, "features": features, "web_search": "disabled", "agents": off,
		"tools": object{"experimental_request_user_input": off, "update_plan": off},
	})
	return nil, env, err
}

// tomlString quotes text with every sign escaped, since on Windows a shell stands between Easel and an npm program.
func tomlString(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			quoted.WriteRune(r)
		} else {
			fmt.Fprintf(&quoted, `\U%08X`, r)
		}
	}
	return `"` + quoted.String() + `"`
}

func bareGemini(s Site) (args, env []string, err error) {
	policy := filepath.Join(s.Scratch, "deny.toml")
	err = os.WriteFile(policy, []byte("[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"), 0o600)
	return []string{"--policy", policy, "--allowed-mcp-server-names", "none", "--extensions", "none"}, nil, err
}

// bareOpenCode adds a mode, since the rules of one outrank the user's. Its name makes it the most restricted.
func bareOpenCode(s Site) (args, env []string, err error) {
	env, err = s.overlay("OPENCODE_CONFIG_CONTENT", object{
		"agent": object{"read-only": object{"mode": "primary", "permission": object{"*": "deny"}}}, "default_agent": "read-only",
	})
	return nil, env, err
}

func bareCopilot(Site) (args, env []string, err error) {
	return []string{"--available-tools=none", "--disable-builtin-mcps"}, nil, nil
}

// overlay returns a variable that holds settings in JSON. The user's others stay, since they may choose the model's provider.
func (s Site) overlay(variable string, settings object) ([]string, error) {
	var own map[string]json.RawMessage
	if text := s.Getenv(variable); text != "" {
		if err := json.Unmarshal([]byte(text), &own); err != nil {
			return nil, fmt.Errorf("%s is not a JSON object: %w", variable, err)
		}
	}
	all := maps.Clone(settings)
	for path, value := range own {
		if table, _, _ := strings.Cut(path, "."); settings[table] == nil {
			all[path] = value
		}
	}
	return []string{variable + "=" + string(jsonx.Marshal(all))}, nil
}
