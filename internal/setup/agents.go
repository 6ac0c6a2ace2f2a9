package setup

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/jsonx"
)

// claudeServers returns the file with Claude Code's servers, which by default lies beside its folder.
func (m Machine) claudeServers(claude agents.Agent) string {
	return filepath.Join(cmp.Or(m.Getenv(claude.Settings.Variable), m.Home), claude.Settings.Servers)
}

func (p *Plan) claude(dir string) {
	p.register(registry{
		path: p.machine.claudeServers(p.agent),
		list: "mcpServers", env: "env", defaults: object{"type": "stdio"},
		add: func(entry object) []string {
			return []string{"mcp", "add-json", "--scope", "user", serverName, string(jsonx.Marshal(entry))}
		},
		remove: []string{"mcp", "remove", "--scope", "user", serverName},
	})
	// Claude Code loads a plugin that lies among the user's skills.
	plugin := bridge.Plugin(p.agent, "bridge.mjs", p.hookCommand(bridgeCommand))
	files := fileSet{
		".claude-plugin/plugin.json": indented(object{"name": "easel", "description": "Lets a click on the Easel page start a turn"}),
		"hooks/hooks.json":           indented(object{"modules": []string{"./bridge.mjs"}}),
	}
	for name, data := range plugin {
		files["hooks/"+name] = data
	}
	p.install(Bridge, filepath.Join(dir, "skills"), "easel", files)
	p.skills(dir)
	settings := filepath.Join(dir, p.agent.Settings.Options)
	p.planHooks(settings, inSeconds)
	if p.remove && len(p.Steps) == 0 {
		return // any approvals are the user's own
	}
	p.switchedOff(readSetting(settings, "disableAllHooks").Bool(), Bridge, settings, `"disableAllHooks"`)
	p.editJSON(Approval, settings, func(d *document) error {
		for _, tool := range p.machine.DisplayTools {
			if err := d.include([]string{"permissions", "allow"}, p.agent.ToolPrefix+tool, !p.remove); err != nil {
				return err
			}
		}
		return nil
	})
}

// approveInCodex adds the display tools to a registration, where the user has not chosen how Codex is to ask.
func (p *Plan) approveInCodex(entry object) {
	tools, _ := entry["tools"].(object)
	if entry["default_tools_approval_mode"] != nil {
		return
	}
	approved := object{}
	maps.Copy(approved, tools)
	for _, tool := range p.machine.DisplayTools {
		options := object{"approval_mode": "approve"}
		chosen, _ := tools[tool].(object)
		maps.Copy(options, chosen)
		approved[tool] = options
	}
	entry["tools"] = approved
}

func (p *Plan) codex(dir string) {
	config := filepath.Join(dir, p.agent.Settings.Servers)
	settings := p.registerTOML(config)
	p.switchedOff(settings.Get("mcp_servers.easel.enabled").Type == gjson.False, Registration, config, "`enabled = false`")
	p.switchedOff(settings.Get("features.hooks").Type == gjson.False, Bridge, config, "`hooks = false`")
	hooks := filepath.Join(dir, p.agent.Settings.Hooks)
	before := len(p.Steps)
	p.hooks(hooks, func(h bridge.Hook) object { return object{"timeout": h.Timeout.Seconds()} })
	untrusted := len(p.Steps) > before
	p.planHooks(hooks, inSeconds)
	if untrusted || p.ReviewsPlans && len(p.Steps) > before || !strings.Contains(settings.Get("hooks.state").Raw, "hooks.json:stop:") {
		p.Manual = append(p.Manual, "Start Codex and trust Easel's hooks, when it asks or with /hooks.")
	}
	p.skills(dir)
}

func (p *Plan) gemini(dir string) {
	settings := filepath.Join(dir, p.agent.Settings.Options)
	p.register(registry{path: filepath.Join(dir, p.agent.Settings.Servers), list: "mcpServers", env: "env"})
	enablement := filepath.Join(dir, "mcp-server-enablement.json")
	p.switchedOff(readSetting(enablement, "easel.enabled").Type == gjson.False, Registration, enablement, `"easel"`)
	p.switchedOff(readSetting(settings, "hooksConfig.enabled").Type == gjson.False, Bridge, settings, `"hooksConfig.enabled"`)
	p.hooks(filepath.Join(dir, p.agent.Settings.Hooks), func(h bridge.Hook) object {
		name := "Easel"
		if h.Holds {
			name = "Easel: waiting for your answer in the browser" // Gemini CLI shows this while the hook runs
		}
		return object{"name": name, "timeout": h.Timeout.Milliseconds()}
	})
	p.planHooks(filepath.Join(dir, p.agent.Settings.Hooks), func(timeout time.Duration, waits bool) object {
		name := "Easel: comments on the plan"
		if waits {
			name = "Easel: review the plan in your browser"
		}
		return object{"name": name, "timeout": timeout.Milliseconds()}
	})
	p.skills(dir)
	var policy bytes.Buffer
	policy.WriteString("# Written by `easel setup gemini`: Easel's tools that only show things.\n")
	for _, tool := range p.machine.DisplayTools {
		// By its short name, Gemini CLI would warn at each start that read_ui looks like a slip for read_file.
		fmt.Fprintf(&policy, "\n[[rule]]\ntoolName = %q\ndecision = \"allow\"\npriority = 100\n", p.agent.ToolPrefix+tool)
	}
	p.install(Approval, filepath.Join(dir, "policies"), "easel.toml", fileSet{".": policy.Bytes()})
}

// OpenCode needs no approvals: it asks only about what the user has told it to.
func (p *Plan) opencode(dir string) {
	config := filepath.Join(dir, p.agent.Settings.Servers)
	if commented := config + "c"; exists(commented) && !readSetting(config, "mcp."+serverName).Exists() {
		config = commented
	}
	p.register(registry{path: config, list: "mcp", env: "environment", defaults: object{"type": "local"}, oneLine: true})
	p.switchedOff(readSetting(config, "mcp.easel.enabled").Type == gjson.False, Registration, config, `"enabled": false`)
	plugins, files := filepath.Join(dir, "plugins"), bridge.Plugin(p.agent, "easel.js", p.hookCommand(bridgeCommand))
	modules := fileSet{}
	for name, data := range files {
		if module, ok := strings.CutPrefix(name, "easel/"); ok {
			modules[module] = data
		}
	}
	p.install(Bridge, plugins, "easel", modules)
	p.install(Bridge, plugins, "easel.js", fileSet{".": files["easel.js"]})
	p.skills(dir)
}

func (p *Plan) copilot(dir string) {
	p.register(registry{
		path: filepath.Join(dir, p.agent.Settings.Servers),
		list: "mcpServers", env: "env", defaults: object{"type": "local", "tools": []string{"*"}},
		add: func(object) []string {
			args := []string{"mcp", "add", serverName}
			for _, name := range slices.Sorted(maps.Keys(p.Variables)) {
				args = append(args, "--env", name+"="+p.Variables[name])
			}
			return slices.Concat(args, []string{"--"}, p.serverCommand())
		},
		remove: []string{"mcp", "remove", serverName},
	})
	extensions := filepath.Join(dir, "extensions")
	p.planCommand(filepath.Join(extensions, discover.BridgeName, "easel", "plans.json"))
	p.install(Bridge, extensions, discover.BridgeName, bridge.Plugin(p.agent, discover.EntryName, p.hookCommand(bridgeCommand)))
	p.skills(dir)
	settings := filepath.Join(dir, p.agent.Settings.Options)
	p.switchedOff(readSetting(settings, `disabledMcpServers.#(=="easel")`).Exists(), Registration, settings, `"easel" in "disabledMcpServers"`)
	if !RunsExtensions(p.agent, dir, nil) {
		p.Manual = append(p.Manual, "Run `copilot config experimental true`: Copilot CLI loads extensions, and so the "+
			"bridge, only with its experimental features on.")
	}
}

// RunsExtensions reports whether an agent, with this settings folder and these arguments, loads the
// user's and the project's extensions.
func RunsExtensions(agent agents.Agent, dir string, args []string) bool {
	if !agent.Bridge.RunsExtensions || slices.Contains(args, "--no-experimental") {
		return false
	}
	return slices.Contains(args, "--experimental") ||
		readSetting(filepath.Join(dir, agent.Settings.Options), "experimental").Type == gjson.True
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
