package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
)

func change(name string) string {
	return fmt.Sprintf("--- a/%s\n+++ b/%s\n@@ -1 +1 @@\n-x\n+y\n", name, name)
}

func quote(text string) string { return string(jsonx.Marshal(text)) }

func TestComparedTextsGiveLinesContextAndMatches(t *testing.T) {
	e := folder{t, t.TempDir()}.start()
	old := numbered(1, 9) + "😀 tries = 3\n" + numbered(11, 29) + "\tend\n"
	now := numbered(1, 9) + "😀 tries = 5\nmore\n" + numbered(11, 29) + "end\r\n"
	summary := e.shows(`"path":"a.go","old":`+quote(old)+`,"new":`+quote(now), "modified a.go +3 -2")
	version := summary.Get("version").Str
	equal(t, summary.Get("files.0.[newLines,hunks]"),
		`[31,[{"oldStart":7,"newStart":7,"runs":[[3,1,2],[3,0,0]]},{"oldStart":27,"newStart":28,"runs":[[3,1,1]]}]]`)
	equal(t, e.page.ask("diff_lines", "version", version, "spans", append(span(0, 3, 3), span(0, 13, 50)...)),
		`[[{"text":"😀 tries = 3","marks":[11,12]},{"text":"😀 tries = 5","marks":[11,12]},{"text":"more"}],[{"text":"end","cr":true}]]`)
	equal(t, e.page.ask("diff_context", "version", version, "newStart", 15, "count", 2), `[{"text":"line 14"},{"text":"line 15"}]`)
	equal(t, e.page.ask("diff_find", "version", version, "text", "TRIES = 5"),
		`{"matches":[{"file":0,"line":4,"start":3,"end":12}],"total":1}`)
	equal(t, e.page.ask("diff_find", "version", version, "text", "TRIES", "matchCase", true).Get("total"), "0")
	equal(t, e.page.ask("diff", "ignoreSpace", true).Get("[canIgnoreSpace,added,removed,files.0.hunks.#]"), "[true,2,1,1]")

	for _, spans := range [][]any{span(1, 0, 1), span(-1, 0, 1), span(0, -1, 1), span(0, 0, 5001)} {
		equal(t, e.page.reply("diff_lines", "version", version, "spans", spans).Get("error.code"), "invalid_argument")
	}
	equal(t, e.page.reply("diff_lines", "version", "other").Get("error.code"), "diff_changed")
}

func TestAHugeLineIsCutAndSaysSo(t *testing.T) {
	e := folder{t, t.TempDir()}.start()
	version := e.shows(`"new":"x`+strings.Repeat("é", 15_000)+`end"`, "added  +1 -0").Get("version").Str
	equal(t, e.page.ask("diff_lines", "version", version, "spans", span(0, 0, 1)).Get("0.0.cut"), "10005")
	equal(t, e.page.ask("diff_find", "version", version, "text", "end").Get("matches.0.[start,end]"), "[10000,10000]")
}

func TestTextThatIsNoDiffIsKeptAndReported(t *testing.T) {
	e := folder{t, t.TempDir()}.start()
	equal(t, e.draw(`"diff":"only words"`).Get("sources.0.note"), "The text is not a unified diff, and is shown as written.")
	equal(t, e.page.ask("diff").Get("[files,notes]"), `[[],["only words"]]`)
}

func TestAPatchFileIsFollowedAndOldVersionsStayReadable(t *testing.T) {
	f := folder{t, t.TempDir()}
	f.write("fix.patch", change("src/a.go")+change("go.sum")+change("src/b.min.js"))
	e := f.start()
	equal(t, e.draw(`"source":"fix.patch"`).Get("sources"), `[{"source":"fix.patch","files":3,"added":3,"removed":3}]`)
	e.shows(`"file":"fix.patch","paths":["src",":!*.js"]`, "modified src/a.go +1 -1")
	first := e.shows(`"source":"fix.patch"`, "modified src/a.go +1 -1", "modified go.sum +1 -1 lock", "modified src/b.min.js +1 -1 generated")

	utf16 := "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(change("b"), "\n", "\r\n"), ""), "\x00") + "\x00"
	f.write("next", utf16)
	easeltest.Check(t, os.Rename(filepath.Join(f.dir, "next"), filepath.Join(f.dir, "fix.patch")))
	e.page.Await("type", "versions")
	equal(t, e.page.ask("diff").Get("files.#.path"), `["b"]`)
	equal(t, e.page.ask("diff_lines", "version", first.Get("version").Str, "spans", span(2, 1, 1)), `[[{"text":"y"}]]`)
}

func TestAPatchFileKeepsToTheRulesAndLimits(t *testing.T) {
	f := folder{t, t.TempDir()}
	f.write(".env", change("a"), "many.patch", strings.Repeat(change("a"), 10_001), "long.patch", strings.Repeat("\n", 1_000_001),
		"huge.patch", "", "a.zip", "PK\x00")
	easeltest.Check(t, os.Truncate(filepath.Join(f.dir, "huge.patch"), 1<<30))
	e := f.start()
	e.refuses(`"source":".env"`, "file_not_allowed", "private")
	e.refuses(`"source":"gone.patch"`, "file_not_found", "gone.patch")
	e.refuses(`"source":"a.zip"`, "file_unreadable", "binary")
	e.refuses(`"source":"many.patch"`, "limit_exceeded", "10,001 files")
	e.refuses(`"source":"long.patch"`, "limit_exceeded", "1,000,001 lines")
	e.refuses(`"source":"huge.patch"`, "limit_exceeded", "1.0 GiB")
	e.refuses(`"source":"many.patch","git":"staged"`, "", "send one")
}

// exported returns the documents of the whole session's export, and the file.
func (e *easel) exported() (gjson.Result, string) {
	html := e.page.ask("export", "surface", "").Get("html").Str
	_, documents, _ := strings.Cut(html, `"documents":`)
	return gjson.Parse(documents), html
}

func TestTheChatsDiffsAreReadAndExported(t *testing.T) {
	e := folder{t, t.TempDir()}.start()
	e.draw(`"new":"x"`)
	const call = `{"content":[{"type":"text","text":"t"},{"type":"diff","path":"a","oldText":"x\n","newText":"y\nz\n"}]}`
	for kind, data := range map[string]string{"tool": call, "permission": `{"tool":` + call + `}`} {
		seq, err := e.app.Current().Session.Record(session.Entry{Kind: kind, Data: []byte(data)})
		easeltest.Check(t, err)
		equal(t, e.page.ask("diff", "surface", "", "entry", seq, "part", 1).Get("[added,removed,files.0.path]"), `[2,1,"a"]`)
		equal(t, e.page.reply("diff", "surface", "", "entry", seq).Get("error.code"), "diff_changed")
		documents, _ := e.exported()
		equal(t, documents.Map()[""].Map()[fmt.Sprint(seq, 1)].Get("lines.0.#.text"), `["x","y","z"]`)
	}
}
