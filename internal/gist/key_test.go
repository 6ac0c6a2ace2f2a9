package gist

import (
	"path"
	"strings"
	"testing"
)

func TestKeys(t *testing.T) {
	for file, want := range map[string]string{
		"extension.mjs": "extension.mjs", "page/css/é x.css": `page\css\é x.css`, ".github/a": `.github\a`,
	} {
		if key, err := Key(file); key != want || err != nil {
			t.Errorf("Key(%q) = %q, %v; want %q", file, key, err, want)
		}
	}
	if key, err := Key(`a\b`); err == nil {
		t.Errorf("a name with a backslash became the key %q", key)
	}
	for _, key := range []string{"", ".", "..", `..\x`, `a\..\..\x`, `\etc\x`, `\\host\x`, `C:\x`, "C:x", `a\\b`, `a\`, "a/b"} {
		if file, err := Path(key); err == nil {
			t.Errorf("Path(%q) = %q, want an error", key, file)
		}
	}
}

func FuzzKey(f *testing.F) {
	for _, seed := range []string{"extension.mjs", `page\app.js`, "page/app.js", `..\x`, `a\.\b`, `C:\x`, "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := Path(text); err == nil {
			if joined := path.Join("/root", file); joined != "/root/"+file || strings.Contains(file, `\`) {
				t.Errorf("the key %q leads to %q", text, joined)
			}
			if key, err := Key(file); key != text || err != nil {
				t.Errorf("the key %q came back as %q, %v", text, key, err)
			}
		}
		if key, err := Key(text); err == nil {
			if file, err := Path(key); file != text || err != nil || strings.Contains(key, "/") {
				t.Errorf("the path %q came back from the key %q as %q, %v", text, key, file, err)
			}
		}
	})
}
