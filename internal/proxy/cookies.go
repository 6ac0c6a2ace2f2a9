package proxy

import (
	"net/http"
	"slices"
	"strings"
)

// partitionCookies rewrites the cookies that a response sets so that a browser keeps them in a frame of another site, and for
// that frame's host alone. ui/src/frames/cookies.ts does the same for those that a script sets.
func partitionCookies(header http.Header) {
	for i, cookie := range header["Set-Cookie"] {
		parts := strings.Split(cookie, ";")
		attributes := slices.DeleteFunc(parts[1:], func(attribute string) bool {
			name, _, _ := strings.Cut(attribute, "=")
			return strings.EqualFold(strings.TrimSpace(name), "domain")
		})
		// Of two attributes with one name, the last counts.
		header["Set-Cookie"][i] = strings.Join(slices.Concat(parts[:1], attributes), ";") + "; SameSite=None; Secure; Partitioned"
	}
}
