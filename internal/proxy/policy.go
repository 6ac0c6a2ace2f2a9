package proxy

import (
	"net/http"
	"slices"
	"strings"
)

const (
	policyHeader = "Content-Security-Policy"
	asciiSpace   = "\t\n\f\r "
)

// A policy is a Content Security Policy: directives, each a name followed by its values.
// The grammar is at https://www.w3.org/TR/CSP3/#parse-serialized-policy.
type policy [][]string

// parsePolicies reads the lines of a header, each of which may hold several policies.
func parsePolicies(lines []string) []policy {
	var policies []policy
	for text := range strings.SplitSeq(strings.Join(lines, ","), ",") {
		var p policy
		for directive := range strings.SplitSeq(text, ";") {
			words := strings.FieldsFunc(directive, func(r rune) bool { return strings.ContainsRune(asciiSpace, r) })
			if len(words) > 0 {
				p = append(p, words)
			}
		}
		if p != nil {
			policies = append(policies, p)
		}
	}
	return policies
}

func (p policy) String() string {
	directives := make([]string, len(p))
	for i, words := range p {
		directives[i] = strings.Join(words, " ")
	}
	return strings.Join(directives, "; ")
}

// index returns the place of the first of the named directives that p has, or -1.
// Of two directives with one name, browsers obey the first.
func (p policy) index(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(p, func(words []string) bool { return strings.EqualFold(words[0], name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// has reports whether a directive has a value that starts with one of the prefixes.
func has(directive []string, prefixes ...string) bool {
	return slices.ContainsFunc(directive[1:], func(value string) bool {
		value = strings.ToLower(value)
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(value, prefix) })
	})
}

// with returns a copy of a directive that also allows source.
func with(directive []string, source string) []string {
	isNone := func(value string) bool { return strings.EqualFold(value, "'none'") }
	return append(slices.DeleteFunc(slices.Clone(directive), isNone), source)
}

func editPolicies(header http.Header, name string, edit func(policy) policy) {
	policies := parsePolicies(header.Values(name))
	header.Del(name)
	for _, p := range policies {
		header.Add(name, edit(p).String())
	}
}

// allowScript lets one script element past every policy in header, and changes nothing else that
// they allow or forbid.
func allowScript(header http.Header, scriptURL, nonce string) {
	allow := func(p policy) policy {
		i := p.index("script-src-elem", "script-src", "default-src")
		if i < 0 {
			return p
		}
		source := "'nonce-" + nonce + "'"
		if reliesOnInline(p[i]) {
			source = scriptURL // a nonce would switch 'unsafe-inline' off, and stop the page's own scripts
		}
		widened := with(p[i], source)
		if strings.EqualFold(widened[0], "default-src") {
			widened[0] = "script-src" // default-src also governs styles, images and the rest
			return append(p, widened)
		}
		p[i] = widened
		return p
	}
	editPolicies(header, policyHeader, allow)
	editPolicies(header, policyHeader+"-Report-Only", allow)
}

func reliesOnInline(directive []string) bool {
	return has(directive, "'unsafe-inline'") &&
		!has(directive, "'nonce-", "'sha256-", "'sha384-", "'sha512-", "'strict-dynamic'")
}

// sandboxed reports whether the provider keeps a document from running as its own origin,
// as it does with files that it does not trust.
func sandboxed(header http.Header) bool {
	return slices.ContainsFunc(parsePolicies(header.Values(policyHeader)), func(p policy) bool {
		i := p.index("sandbox")
		return i >= 0 && (!has(p[i], "allow-scripts") || !has(p[i], "allow-same-origin"))
	})
}

// allowFraming adds embedder, which may be a list, to those who may frame a document, if the provider limits that.
func allowFraming(header http.Header, embedder string) {
	if embedder == "" {
		return
	}
	limited := false
	editPolicies(header, policyHeader, func(p policy) policy {
		if i := p.index("frame-ancestors"); i >= 0 {
			p[i], limited = with(p[i], embedder), true
		}
		return p
	})
	if limited {
		return // browsers ignore X-Frame-Options beside frame-ancestors
	}
	switch strings.ToLower(header.Get("X-Frame-Options")) {
	case "deny":
		header.Add(policyHeader, "frame-ancestors "+embedder)
	case "sameorigin":
		header.Add(policyHeader, "frame-ancestors 'self' "+embedder)
	}
}
