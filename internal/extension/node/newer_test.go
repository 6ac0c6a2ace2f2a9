package node

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNewerHint(t *testing.T) {
	for _, c := range []struct{ version, engines, thrown, want string }{
		{"20.20.2", "", "TypeError: Promise.withResolvers is not a function", "newer Node.js than 20.20.2"},
		{"20.20.2", "", "SyntaxError: The requested module 'node:fs' does not provide an export named 'globSync'", "EASEL_NODE"},
		{"20.20.2", "", "No such built-in module: node:sqlite", "EASEL_NODE"},
		{"20.20.2", "", "seen.values(...).map is not a function", "EASEL_NODE"},
		{"20.20.2", "", "TypeError: save is not a function", ""},
		{"24.1.0", "", "No such built-in module: node:sqlit", ""},
		{"22.4.1", ">=22.5.0", "SyntaxError: Unexpected identifier", "asks for Node.js >=22.5.0, and this is 22.4.1"},
		{"22.4.1", "^24 || ^20.11.9", "boom", ""},
		{"22.4.1", "<25", "boom", ""},
		{"", ">=22", "boom", ""},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"engines":{"node":"`+c.engines+`"}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := NewerHint(c.version, dir, c.thrown); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;38;5;9mred\x1b[0m [1m é\n":                        "red [1m é\n",
		"\x1b]8;;https://example.com\x1b\\link\x1b]8;;\a\x1b[2K!": "link!",
		"\x1b(Bcut\x1b": "cut",
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}
