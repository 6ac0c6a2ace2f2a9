package proxy

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The policies of one response are separated by "|".
var policies = []struct{ before, after string }{
	{"img-src 'self'", "img-src 'self'"},
	{"script-src 'self'", "script-src 'self' 'nonce-N'"},
	{"Script-Src\t'NONE';", "Script-Src 'nonce-N'"},
	{"script-src", "script-src 'nonce-N'"},
	{"script-src 'nonce-a'; style-src 'nonce-a'", "script-src 'nonce-a' 'nonce-N'; style-src 'nonce-a'"},
	{"default-src 'none'", "default-src 'none'; script-src 'nonce-N'"},
	{"default-src 'self' 'unsafe-inline'", "default-src 'self' 'unsafe-inline'; script-src 'self' 'unsafe-inline' URL"},
	{"script-src 'unsafe-inline'", "script-src 'unsafe-inline' URL"},
	{"script-src 'unsafe-inline' 'sha256-a'", "script-src 'unsafe-inline' 'sha256-a' 'nonce-N'"},
	{"script-src 'unsafe-inline' 'strict-dynamic'", "script-src 'unsafe-inline' 'strict-dynamic' 'nonce-N'"},
	{"script-src 'unsafe-inline'; script-src-elem 'self'", "script-src 'unsafe-inline'; script-src-elem 'self' 'nonce-N'"},
	{"script-src a; script-src b", "script-src a 'nonce-N'; script-src b"},
	{"script-src a, script-src 'unsafe-inline'|img-src b", "script-src a 'nonce-N'|script-src 'unsafe-inline' URL|img-src b"},
}

func TestAllowScript(t *testing.T) {
	for _, tt := range policies {
		for _, name := range []string{policyHeader, policyHeader + "-Report-Only"} {
			header := http.Header{name: strings.Split(tt.before, "|")}
			allowScript(header, "URL", "N")
			if diff := cmp.Diff(http.Header{name: strings.Split(tt.after, "|")}, header); diff != "" {
				t.Errorf("%s (-want +got):\n%s", tt.before, diff)
			}
		}
	}
}

// FuzzAllowScript checks that each policy lets our script in, and otherwise means what it did.
func FuzzAllowScript(f *testing.F) {
	for _, tt := range policies {
		f.Add(tt.before)
	}
	const url, nonce = "http://127.0.0.1:1/ours.js", "'nonce-OURS'"
	// sources returns what governs a kind of load, less our additions and the 'none' that they displace.
	sources := func(p policy, names ...string) []string {
		i := p.index(append(names, "default-src")...)
		if i < 0 {
			return []string{"*"}
		}
		return slices.DeleteFunc(slices.Clone(p[i][1:]), func(source string) bool {
			return strings.HasPrefix(names[0], "script") && (source == url || source == nonce || strings.EqualFold(source, "'none'"))
		})
	}
	f.Fuzz(func(t *testing.T, text string) {
		header := http.Header{policyHeader: strings.Split(text, "|")}
		before := parsePolicies(header[policyHeader])
		allowScript(header, url, "OURS")
		after := parsePolicies(header[policyHeader])
		if len(after) != len(before) {
			t.Fatalf("%q became %q", before, after)
		}
		scripts := []string{"script-src-elem", "script-src", "default-src"}
		for n, p := range after {
			if i := p.index(scripts...); i >= 0 {
				if !slices.Contains(p[i], nonce) && (!slices.Contains(p[i], url) || has(p[i], "'strict-dynamic'")) {
					t.Errorf("%q blocks our script", p)
				}
				if reliesOnInline(p[i]) != reliesOnInline(before[n][before[n].index(scripts...)]) {
					t.Errorf("%q and %q differ on inline scripts", before[n], p)
				}
			}
			for _, kind := range [][]string{scripts[:2:2], {"script-src"}, {"style-src"}, {"img-src"}, {"sandbox"}} {
				if !slices.Equal(sources(before[n], kind...), sources(p, kind...)) {
					t.Errorf("%q and %q differ on %s", before[n], p, kind[0])
				}
			}
		}
	})
}

func TestAllowFraming(t *testing.T) {
	for _, tt := range []struct{ embedder, options, policy, want string }{
		{"PAGE", "", "", ""},
		{"PAGE", "DENY", "", "frame-ancestors PAGE"},
		{"PAGE", "SAMEORIGIN", "img-src a", "img-src a|frame-ancestors 'self' PAGE"},
		{"PAGE", "DENY", "frame-ancestors 'none'", "frame-ancestors PAGE"},
		{"", "DENY", "frame-ancestors 'none'", "frame-ancestors 'none'"},
	} {
		p := start(t)
		p.embedders = strings.Fields(tt.embedder)
		provide(t, p, "/", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Frame-Options", tt.options)
			w.Header().Set(policyHeader, tt.policy)
		})
		if got := strings.Join(get(t, address(p)).header[policyHeader], "|"); got != tt.want {
			t.Errorf("%+v: got %q", tt, got)
		}
	}
}
