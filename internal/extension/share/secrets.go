package share

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/easel/easel/internal/credential"
	"github.com/easel/easel/internal/lazy"
)

var (
	// likelySecret has names that a page may show, but that are too suspect to publish.
	likelySecret = lazy.Regexp(`^(\.env_.*|\.?secrets?(\.(json|ya?ml|toml|txt))?)$`)
	sampleFile   = lazy.Regexp(`(^|[._-])(example|sample|template)($|\.)`)

	// secretText matches only what has a fixed form, since a false alarm stops the share.
	secretText = lazy.Regexp(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[rn])+[A-Za-z0-9+/]{20}` +
		`|\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60}|npm_[A-Za-z0-9]{36}|glpat-[\w-]{20}|xox[abpr]-\d{8,}-[\w-]{10}` +
		`|sk-(?:ant|proj)-[\w-]{40}|[sr]k_live_[A-Za-z0-9]{24}|AKIA[A-Z2-7]{16}\b)` +
		`|:_(?:authToken|auth|password) *= *[\w+/-]{8}`)
	placeholder = lazy.Regexp(`(?i)example|x{8}|0{8}`)
)

func secretName(name string) bool {
	name = strings.ToLower(name)
	if name == ".npmrc" || strings.HasSuffix(name, ".pem") { // most hold settings or certificates, and [secretIn] finds the rest
		return false
	}
	return (credential.IsFile(name) || likelySecret().MatchString(name)) && !sampleFile().MatchString(name)
}

// secretIn says where a text seems to have a key or a token, without repeating it, or returns "".
func secretIn(text []byte) string {
	for _, at := range secretText().FindAllIndex(text, -1) {
		if !placeholder().Match(text[at[0]:at[1]]) {
			return fmt.Sprintf("seems to have a key or a token on line %d", 1+bytes.Count(text[:at[0]], []byte("\n")))
		}
	}
	return ""
}
