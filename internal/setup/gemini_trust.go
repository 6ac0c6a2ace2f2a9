package setup

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/realpath"
)

// Untrusted reports whether the agent would leave Easel out in the user's folder, for want of trust. Setup
// never grants that for the user. Only Gemini CLI has such a rule: the longest path that covers a folder decides.
func (m Machine) Untrusted(agent agents.Agent) bool {
	if agent.TrustAdvice == "" {
		return false
	}
	if forced := m.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); forced == "true" || forced == "false" {
		return forced == "false"
	}
	dir := agent.Settings.Folder(m.Home, m.Getenv)
	if readSetting(filepath.Join(dir, agent.Settings.Options), "security.folderTrust.enabled").Type == gjson.False {
		return false
	}
	var decisive, level string
	rules := cmp.Or(m.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(dir, "trustedFolders.json"))
	for rule, value := range readSetting(rules, "@this").Map() {
		covered := rule
		if value.Str == "TRUST_PARENT" {
			covered = filepath.Dir(rule)
		}
		if resolved, err := realpath.Of(covered); err == nil {
			covered = resolved
		}
		if inside, err := filepath.Rel(covered, m.Dir); err == nil && filepath.IsLocal(inside) && len(rule) > len(decisive) {
			decisive, level = rule, value.Str
		}
	}
	return !strings.HasPrefix(level, "TRUST_")
}
