// Package excerpt shortens a text that is to be quoted.
package excerpt

import "strings"

// Start returns a text of at most limit bytes as it is, and of a longer one the whole characters that fit, and "…".
func Start(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
