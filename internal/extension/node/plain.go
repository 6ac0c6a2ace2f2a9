package node

import (
	"strings"

	"github.com/easel/easel/internal/lazy"
)

// escapes matches ECMA-48's control sequences, its control strings such as links, and its short escapes.
var escapes = lazy.Regexp(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(\x07|\x1b\\)|[ -/]*[0-~])?`)

// Plain returns text without the codes that would colour it or move the cursor in a terminal.
func Plain(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return escapes().ReplaceAllString(text, "")
}
