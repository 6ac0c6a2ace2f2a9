package bridge

import "testing"

func TestLaunchersAreToldFromAgents(t *testing.T) {
	for _, c := range []struct {
		name string
		args []string
		want bool
	}{
		{"dash", nil, true},
		{"node", []string{"node", "/home/u/.npm/_npx/01/node_modules/.bin/easel", "mcp"}, true},
		{"mainthread", []string{"/usr/bin/node", "/usr/local/bin/easel"}, true},
		{"node", []string{`C:\Program Files\nodejs\node.exe`, `C:\npm\node_modules\@scope\easel\easel.js`, "mcp"}, true},
		{"node", []string{`"node"`, `C:\Program Files\nodejs\node_modules\npm\bin\npx-cli.js`, "-y"}, true},
		{"npm exec @scope", []string{"npm exec @scope/easel mcp"}, true},
		{"node", []string{"node", "/usr/lib/node_modules/pnpm/bin/pnpm.cjs", "dlx"}, true},
		{"bun", []string{"bun", "x", "@scope/easel"}, true},

		{"claude", []string{"claude", "easel"}, false},
		{"node", nil, false},
		{"node", []string{"node"}, false},
		{"node", []string{"node", "/home/u/.npm/_npx/02/node_modules/.bin/gemini", "easel"}, false},
		{"node", []string{"node", "/home/u/easel/agent.js"}, false},
		{"node", []string{"node", "-e", "code", "/bin/easel"}, false},
		{"bun", []string{"bun", "opencode.js"}, false},
	} {
		if got := isLauncher(c.name, c.args); got != c.want {
			t.Errorf("isLauncher(%q, %q) = %t", c.name, c.args, got)
		}
	}
}
