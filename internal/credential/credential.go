// Package credential knows by their names the files that hold credentials, so that whatever shows, copies or
// publishes files leaves out the same ones.
package credential

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/cases"
)

// fileNames matches a name that has been through plain.
var fileNames = sync.OnceValue(func() *regexp.Regexp {
	const data = `\.(json|jsonl|ndjson|csv|tsv|txt|ya?ml|toml|ini|cfg|conf|xml|properties|db|sqlite3?|xlsx|parquet)`
	// What people and editors add to the name of a copy.
	const copied = `([ ._-]*(~|#|\(?\d+\)?|bak|bkp?|backup|old|orig|original|copy|save|saved|prev|new|tmp|temp|swp|gz))*`
	return regexp.MustCompile(`(?s)^(` + strings.Join([]string{
		`\.env.*`, `.*\.env`, `\.dev\.vars`,
		`.*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab)`,
		`id_(rsa|dsa|ecdsa|ed25519|xmss)([_-][^.]*)?`,
		`[._]netrc`, `\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dockercfg|s3cfg|my\.cnf)`, `pgpass\.conf`, `kubeconfig`,
		`.*\.tfstate(\..*)?`,
		`\.?credentials`, `(.*[._-])?credentials(\.tfrc)?` + copied + data,
		`\.?secrets` + copied + `\.(json|ya?ml|toml)`, `client_secret.*\.json`,
	}, "|") + `)` + copied + `$`)
})

// IsFile reports whether a name is that of a file with credentials.
func IsFile(name string) bool {
	name = plain(name)
	last := name[strings.LastIndexAny(name, "._-")+1:]
	if strings.HasPrefix(name, ".env") || strings.HasSuffix(name, "."+last) {
		if slices.Contains([]string{"example", "sample", "template"}, last) {
			return false
		}
	}
	return fileNames().MatchString(name)
}

// IsFolder reports whether a name is that of a folder in which git, SSH or GnuPG keep credentials.
func IsFolder(name string) bool {
	return strings.Contains(name, ".") && slices.Contains([]string{".git", ".ssh", ".gnupg"}, plain(name))
}

// plain removes from a name what some file system ignores: letter case, invisible characters on macOS, and on
// Windows a stream's name and the dots and spaces at the end.
func plain(name string) string {
	if file, _, stream := strings.Cut(name, ":"); stream && (os.PathSeparator == '\\' || strings.HasSuffix(name, "$DATA")) {
		name = file
	}
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	return strings.TrimRight(cases.Fold().String(name), ". ")
}
