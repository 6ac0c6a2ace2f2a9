package node

import (
	"slices"
	"strings"

	"github.com/easel/easel/internal/lazy"
)

var (
	// KEY, AUTH and the like count only at the end: GIT_CONFIG_KEY_0 and SSH_AUTH_SOCK are no secrets.
	secretName = lazy.Regexp(`(?i)` + strings.Join([]string{
		`(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|PASSCODE|CREDENTIAL|MNEMONIC|(API|ACCESS|PRIVATE|SECRET|MASTER|SESSION)_?KEY)S?(_|\d|$)`,
		`(^|_)(KEY|PAT|PASS|PW|PIN|CREDS|AUTH|AUTHORIZATION|BEARER|JWT|COOKIES?|DSN|HEADERS|WEBHOOK|WEBHOOK_URL)$`,
		`_(PWD|AUTH_(CONFIG|JSON)|KEY_(BASE|BASE64|B64|DATA)|CONN(ECTION)?_?STR(ING)?)$`,
		`(SSH|DB|PG|SQL|SMTP|MAIL|FTP|STORE|KEY|ADMIN|ROOT|USER)(PASS|PWD)$`, // but not SSH_ASKPASS
		`^(BW|OP|PROTON_PASS)_SESSION(_|$)`, // what unlocks a password manager; but not DESKTOP_SESSION
		`^COPILOT_(PROVIDER|GH_ACCOUNT)_|^CONNECTIONSTRINGS_|CONNSTR_`,
	}, "|"))
	secretValue = lazy.Regexp(strings.Join([]string{
		`://[^/@\s:]*:[^/@\s]+@`,        // a URL
		`^[\w.-]+:[^@\s]+@(tcp|unix)\(`, // Go's MySQL driver
		`(?i:jdbc:oracle:\w+:)[^/@\s]+/[^@\s]+@`,
		// A setting in a connection string, a query, a command line or JSON.
		`(?i:password|passwd|secret|token|(api|account|access|secret)[_-]?key|SharedAccessSignature)("\s*:\s*"[^"]|\s*=\s*[^\s;&])`,
		`(?i:[;?&]\s*(pwd|pass|sig)|^pwd)\s*=\s*[^\s;&]`,
		`-----BEGIN [A-Z ]*PRIVATE KEY`,
	}, "|"))
)

// Withhold splits an environment into what an extension may see, and the variables that look like
// secrets. Those named in pass are never withheld.
func Withhold(environ, pass []string) (visible []string, withheld map[string]string) {
	withheld = map[string]string{}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		secret := value != "" && (secretName().MatchString(name) || secretValue().MatchString(value))
		if secret && !slices.Contains(pass, name) {
			withheld[name] = value
		} else {
			visible = append(visible, variable)
		}
	}
	return visible, withheld
}
