package node

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// KEY, AUTH and the like count only at the end: GIT_CONFIG_KEY_0 and SSH_AUTH_SOCK are no secrets.
	secretName = regexp.MustCompile(`(?i)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|API_?KEY|ACCESS_?KEY|PRIVATE_?KEY)S?(_|\d|$)` +
		`|_(KEY|PAT|PASS|PWD|AUTH|AUTHORIZATION|JWT|COOKIE|DSN|HEADERS|WEBHOOK|WEBHOOK_URL|CONNECTION_STRING)$` +
		`|^COPILOT_(PROVIDER|GH_ACCOUNT)_`)
	secretValue = regexp.MustCompile(`://[^/@\s:]*:[^/@\s]+@|-----BEGIN [A-Z ]*PRIVATE KEY`)
)

// Withhold splits an environment into what an extension may see, and the variables that look like
// secrets. Those named in pass are never withheld.
func Withhold(environ, pass []string) (visible []string, withheld map[string]string) {
	withheld = map[string]string{}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		secret := value != "" && (secretName.MatchString(name) || secretValue.MatchString(value))
		if secret && !slices.Contains(pass, name) {
			withheld[name] = value
		} else {
			visible = append(visible, variable)
		}
	}
	return visible, withheld
}
