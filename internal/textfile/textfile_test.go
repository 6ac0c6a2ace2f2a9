package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>`

func show(t *testing.T, p *easeltest.Project, fields string) *easeltest.Page {
	t.Helper()
	return easeltest.Open(t, p.Draw(`{"surface_id":"s","component":{"type":"text",`+fields+"}}"))
}

func TestAFileIsReportedWithoutItsContent(t *testing.T) {
	p := easeltest.StartProject(t, map[string]string{"a.go": "one\ntwo\nthree\n", "b.md": "# Hi", "empty": "", "latin.txt": "caf\xe9"})
	for fields, want := range map[string]string{
		`"source":"a.go"`:                  `{"source":"a.go","format":"code","lines":3}`,
		`"source":"a.go","lines":"2-9"`:    `{"source":"a.go","format":"code","lines":3,"shown":"2-3"}`,
		`"source":"b.md"`:                  `{"source":"b.md","format":"markdown","lines":1}`,
		`"source":"b.md","variant":"code"`: `{"source":"b.md","format":"code","lines":1}`,
		`"source":"empty"`:                 `{"source":"empty","format":"code","lines":0}`,
		`"source":"latin.txt"`:             `not in UTF-8`,
	} {
		if got := p.Render(`{"type":"text",` + fields + "}").Get("sources.0").Raw; !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", fields, got, want)
		}
	}
}

func TestWhatCannotBeShownIsRefused(t *testing.T) {
	p := easeltest.StartProject(t, map[string]string{
		"a.go": "one\ntwo\n", "a.bin": "\x7fELF\x00", ".env": "KEY=1", "big.txt": "", "long.txt": strings.Repeat("\n", 200_001),
	})
	easeltest.Check(t, os.Truncate(filepath.Join(p.Dir, "big.txt"), 17<<20))
	easeltest.Check(t, os.Symlink(".env", filepath.Join(p.Dir, "notes.md")))
	for fields, want := range map[string][2]string{
		`"source":"a.go","lines":"3-4"`: {"surface_invalid", "has 2 lines"},
		`"source":"a.bin"`:              {"file_unreadable", "binary"},
		`"source":"gone.md"`:            {"file_not_found", "gone.md"},
		`"source":".env"`:               {"file_not_allowed", ".env"},
		`"source":"notes.md"`:           {"file_not_allowed", "notes.md"},
		`"source":"big.txt"`:            {"limit_exceeded", "16 MiB"},
		`"source":"long.txt"`:           {"limit_exceeded", "200000"},
	} {
		r := p.Render(`{"type":"text",` + fields + "}")
		if !r.IsError || !strings.Contains(r.Text(), want[0]) || !strings.Contains(r.Text(), want[1]) {
			t.Errorf("%s: got %s, want %q", fields, r.Text(), want)
		}
	}

	p.Render(`{"type":"text","id":"t","source":"a.go"}`)
	r, err := p.Try(t.Context(), "update_ui", `{"surface_id":"s","updates":[{"id":"t","append":"more"}]}`)
	if err != nil || !r.IsError || !strings.Contains(r.Text(), "append to the file instead") {
		t.Errorf("append gave %v, %v", r, err)
	}
}

func TestLinesAreTheSameHoweverTheFileIsSaved(t *testing.T) {
	p := easeltest.StartProject(t, map[string]string{"a.txt": "a\nb\nc"})
	page := show(t, p, `"source":"a.txt","lines":"1-2"`)
	for _, content := range []string{
		"a\né\nc", "a\r\né\r\nc\r\n", "a\ré\rc", "\ufeffa\né\nc\n",
		"\xff\xfea\x00\n\x00\xe9\x00\n\x00c\x00", "\xfe\xff\x00a\x00\n\x00\xe9\x00\n\x00c",
	} {
		p.Write("a.txt", content)
		if got := page.AskRoot("text_file", nil); got.Get("result.text").Str != "a\né" || got.Get("result.lines").Int() != 3 {
			t.Errorf("%q gave %s", content, got)
		}
	}
}

func TestAPageGetsOnlyWhatIsLinkedOrEmbedded(t *testing.T) {
	p := easeltest.StartProject(t, map[string]string{
		"docs/a.md": "[b](my%20b.md#top) [env](../.env) [ref][r] <a href='/sub'>sub</a> `[code](hidden.md)` [logo](/logo.svg)\n\n" +
			"![](/logo.svg) <img src=\"../logo.svg?raw=1\"> <source srcset='./../logo.svg 2x'> ![](hidden.md) ![](../.env)\n\n[r]: <../main.go>\n",
		"docs/my b.md": "[up](../main.go)", "docs/hidden.md": "secret", "main.go": "package main", "sub/README.md": "Sub",
		"logo.svg": svg, ".env": "secret",
	})
	page := show(t, p, `"source":"docs/a.md"`)
	for trail, want := range map[string]string{
		"my b.md": "docs/my b.md", "my b.md>../main.go": "main.go", "../main.go": "main.go", "/sub": "sub/README.md", "/logo.svg": "logo.svg",
		"hidden.md": "file_not_allowed", "../.env": "file_not_allowed", "my b.md>a.md": "file_not_allowed", "": "file_not_allowed",
	} {
		reply := page.AskRoot("text_file", map[string]any{"trail": strings.Split(trail, ">")})
		if got := reply.Get("result.name").Str + reply.Get("error.code").Str; got != want {
			t.Errorf("%s: got %s, want %s", trail, reply, want)
		}
	}
	pictures := page.AskRoot("text_file", nil).Get("result.pictures").Map()
	for path, loads := range map[string]bool{
		"/logo.svg": true, "../logo.svg": true, "./../logo.svg": true, "hidden.md": false, "../.env": false,
	} {
		if got := pictures[path]; got.Get("url").Exists() != loads || got.Get("problem").Exists() == loads {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestAPictureIsFollowedAndAnUnchangedTextIsNotSentAgain(t *testing.T) {
	p := easeltest.StartProject(t, nil)
	page := show(t, p, `"content":"![](shot.svg)"`)
	known := map[string]any{"version": page.AskRoot("text_file", nil).Get("result.version").Str}
	if again := page.AskRoot("text_file", known); again.Get("result").IsObject() || again.Get("error").Exists() {
		t.Errorf("unchanged, it gave %s", again)
	}
	p.Write("shot.svg", svg)
	page.Await("type", "versions")
	if got := page.AskRoot("text_file", known); !got.Get(`result.pictures.shot\.svg.url`).Exists() {
		t.Errorf("changed, it gave %s", got)
	}
}
