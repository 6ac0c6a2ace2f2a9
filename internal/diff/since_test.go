package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

// review sends a round with one comment.
func (p page) review(spot map[string]any) {
	p.t.Helper()
	spot["key"] = p.key
	p.ask("comment", "text", "Why?", "spots", []any{spot})
	p.ask("review_send", "verdict", "comment")
}

// since checks what has changed since the first round.
func (p page) since(want ...string) gjson.Result {
	p.t.Helper()
	summary := p.ask("diff", "since", 1)
	var got []string
	for _, f := range summary.Get("files").Array() {
		paths := strings.TrimPrefix(f.Get("oldPath").Str+">"+f.Get("path").Str, ">")
		how := map[bool]string{true: "compared", false: "whole"}[f.Get("compared").Bool()]
		if strings.Contains(f.Get("notes").Raw, "no longer") {
			how = "gone"
		}
		got = append(got, fmt.Sprintf("%s %s +%s -%s %s", f.Get("status"), paths, f.Get("added"), f.Get("removed"), how))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.t.Errorf("since the review (-want +got):\n%s", diff)
	}
	return summary
}

func TestSinceAReview(t *testing.T) {
	t.Parallel()
	repo := newRepository(t)
	text := func(name string) string { return strings.ReplaceAll(numbered(1, 40), "line", name) }
	edited := func(name string) string { return text(name) + "first\n" }
	repo.commit("again", text("again"), "back", text("back"), "dropped", text("dropped"), "late", text("late"),
		"moved", text("moved"), "same", text("same"), "undone", text("undone"), ".env", "KEY=1\n")
	repo.write("again", edited("again"), "dropped", edited("dropped"), "moved", edited("moved"), "same", edited("same"),
		"undone", edited("undone"), "fresh", text("fresh"), ".env", "KEY=2\n")
	easeltest.Check(t, os.Remove(filepath.Join(repo.dir, "back")))
	e := repo.start()
	e.draw(`"git":"worktree"`)
	e.page.review(map[string]any{"path": "again", "side": "new", "line": 41})
	e.page.since()

	repo.write("again", "top\n"+text("again")+"second\n", "late", edited("late"), "undone", text("undone"), "back", edited("back"),
		"fresher", edited("fresh"), ".env", "KEY=3\n")
	easeltest.Check(t, os.Remove(filepath.Join(repo.dir, "fresh")))
	repo.git("rm", "-qf", "dropped")
	repo.git("mv", "moved", "placed")
	summary := e.page.since(
		"modified .env +0 -0 whole",
		"modified again +2 -1 compared",
		"added back +41 -0 compared",
		"deleted dropped +0 -41 compared",
		"renamed fresh>fresher +1 -0 compared",
		"modified late +1 -0 whole",
		"renamed moved>placed +0 -0 compared",
		"modified undone +0 -0 gone",
	)
	all := e.page.ask("diff")
	equal(t, summary.Get("version"), all.Get("version").Str)
	equal(t, summary.Get("files.1.digest"), all.Get(`files.#(path=="again").digest`).Str)

	held := []any{"since", 1, "version", summary.Get("version").Str}
	ask := func(request string, fields ...any) gjson.Result {
		return e.page.ask(request, append(fields, held...)...)
	}
	equal(t, ask("diff_context", "file", 1, "newStart", 20, "count", 1), `[{"text":"again 19"}]`)
	equal(t, ask("diff_context", "file", 5, "newStart", 20, "count", 1), `[{"text":"late 20"}]`)
	equal(t, ask("diff_find", "text", "KEY").Get("total"), "0")

	// The comment's line has gone, and is found where it stood when it was reviewed.
	standing := e.page.ask("review_standings", "since", 1).Get("c1")
	equal(t, standing.Get(`[outdated,places.0.side,places.0.line,places.0.since]`), `[true,"old",41,1]`)

	// The old side is the file as it was reviewed, under the name that it had.
	e.page.Send(map[string]any{"type": "comment", "id": "old", "surface": "s", "text": "Keep this.", "spots": []any{
		map[string]any{"key": e.page.key, "path": "again", "side": "old", "line": 41, "since": 1},
	}})
	equal(t, e.page.Await("id", "old").Get("error"), "")
	standing = e.page.ask("review_standings", "since", 1).Get("c2")
	equal(t, standing.Get(`[places.0.side,places.0.line]`), `["old",41]`)
}

func TestAFileThatIsMovedAndEditedIsRenamed(t *testing.T) {
	t.Parallel()
	repo := newRepository(t)
	text := numbered(1, 40)
	repo.commit("was", text, "other", numbered(101, 110), ".env", numbered(201, 210))
	repo.write("was", text+"first\n")
	e := repo.start()
	e.draw(`"git":"worktree"`)
	e.page.review(map[string]any{"path": "was", "side": "new", "line": 41})

	for _, name := range []string{"was", "other", ".env"} {
		easeltest.Check(t, os.Remove(filepath.Join(repo.dir, name)))
	}
	repo.write("less-alike", numbered(1, 30), "now", "top\n"+text+"first\n", "unlike", numbered(107, 116), "settings", numbered(201, 211))
	version := e.shows(`"git":"worktree"`, "added less-alike +30 -0", "renamed was>now +2 -0", "deleted other +0 -10",
		"renamed .env>settings +0 -0 private", "added unlike +10 -0").Get("version").Str
	equal(t, e.page.ask("diff_context", "version", version, "file", 1, "newStart", 20, "count", 1), `[{"text":"line 19"}]`)
	equal(t, e.page.ask("diff", "since", 1).Get("files.1.[oldPath,added,removed]"), `["was",1,0]`)
	equal(t, e.page.ask("review_standings").Get("c1.places.0.[path,line]"), `["now",42]`)
}

func TestSinceKeepsSurfacesApart(t *testing.T) {
	t.Parallel()
	repo := newRepository(t)
	repo.commit("a", "1\n")
	repo.write("a", "1\n2\n")
	e := repo.start()
	e.draw(`"git":"worktree"`)
	e.page.review(map[string]any{})

	repo.write("a", "1\n2\n3\n")
	_, err := e.agent.Try(t.Context(), "render_ui", `{"surface_id":"other","component":{"type":"diff","id":"d","git":"worktree"}}`)
	easeltest.Check(t, err)
	e.page.ask("comment", "surface", "other", "text", "Why?")
	e.page.ask("review_send", "surface", "other", "verdict", "comment")
	e.page.since("modified a +1 -0 compared")
	equal(t, e.page.ask("diff", "surface", "other", "since", 1).Get("files"), "[]")
}

func TestSinceShowsAllOfAPatchThatLacksLines(t *testing.T) {
	t.Parallel()
	hunk := func(path string, line int, text string) string {
		return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,2 +%[2]d,2 @@\n stays\n-was\n+%s\n", path, line, text)
	}
	f := folder{t, t.TempDir()}
	f.write("p.patch", hunk("a", 10, "one")+hunk("a", 50, "two")+hunk("b", 1, "three"))
	e := f.start()
	e.draw(`"source":"p.patch"`)
	e.page.review(map[string]any{})

	f.write("p.patch", hunk("a", 10, "one")+hunk("a", 50, "second")+hunk("b", 1, "third"))
	summary := e.page.since("modified a +1 -1 whole", "modified b +1 -1 whole")
	equal(t, summary.Get("files.0.[repeat,hunks.0.newStart]"), "[1,50]")
}

func TestQuotesComeFromTheVersionShown(t *testing.T) {
	t.Parallel()
	repo := newRepository(t)
	crlf := strings.ReplaceAll(numbered(1, 30), "\n", "\r\n")
	repo.commit("a", crlf, "gone", "bye\n", ".env", "KEY=1\n")
	repo.write("a", strings.Replace(crlf, "line 30", "last", 1), "new", "no newline", ".env", "KEY=2\n")
	repo.git("rm", "-q", "gone")
	e := repo.start()
	e.draw(`"git":"worktree"`)
	version := e.page.ask("diff").Get("version").Str
	repo.write("a", "rewritten\n")

	for _, c := range []struct {
		path, side string
		from, to   int
		quote      string
	}{
		{"a", "new", 2, 3, "line 2\nline 3"},
		{"a", "new", 30, 30, "last"},
		{"a", "old", 30, 30, "line 30"},
		{"gone", "old", 1, 1, "bye"},
		{"new", "new", 1, 1, "no newline"},
		{".env", "new", 1, 1, ""},
	} {
		e.page.Send(map[string]any{"type": "comment", "id": fmt.Sprint(c), "surface": "s", "text": "Why?", "spots": []any{
			map[string]any{"key": e.page.key, "version": version, "path": c.path, "side": c.side, "line": c.from, "endLine": c.to},
		}})
		equal(t, e.page.Await("type", "thread").Get("thread.quote"), c.quote)
	}
}
