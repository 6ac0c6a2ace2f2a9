package scrollback_test

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

const drawLog = `{"surface_id":"s","component":{"type":"log","source":"build.log"}}`

// start returns an agent, and the path of build.log in its project.
func start(t *testing.T) (*easeltest.Agent, string) {
	opts := easeltest.Options(t)
	return easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{}), filepath.Join(opts.Extensions.Dir, "build.log")
}

func write(t *testing.T, path, text string) {
	easeltest.Check(t, os.WriteFile(path, []byte(text), 0o600))
}

// ask returns the reply to a request about the log that is the root of the surface.
func ask(page *easeltest.Page, typ string) gjson.Result {
	id := rand.Text()
	request := map[string]any{"id": id, "type": typ, "before": 2}
	maps.Copy(request, map[string]any{"surface": "s", "key": page.Snapshot.Get("surfaces.0.root.key").Str})
	page.Send(request)
	return page.Await("id", id)
}

func TestFileIsFollowed(t *testing.T) {
	agent, path := start(t)
	page := easeltest.Open(t, agent.Draw(drawLog))
	if reply := ask(page, "log_lines"); !reply.Get("result.missing").Bool() {
		t.Fatalf("before there is a file: %s", reply)
	}
	long := strings.Repeat("a line\n", 20_000)
	var edition int64
	for _, step := range []struct {
		name, text, last string
		number           int64
		rotate, grows    bool
	}{
		{name: "made", text: "a\n\xe2\x82", last: "", number: 2},
		{name: "a character completed", text: "a\n€\x1b[3", last: "€", number: 2, grows: true},
		{name: "a sequence completed", text: "a\n€\x1b[39m!", last: "€!", number: 2, grows: true},
		{name: "truncated and regrown", text: long + "b", last: "b", number: 20_001},
		{name: "rewritten at the same size", text: "\n\n" + long[2:] + "c", last: "c", number: 20_003},
		{name: "truncated", text: "d", last: "d", number: 1},
		{name: "rotated", text: "d\ne", last: "e", number: 2, rotate: true},
	} {
		if step.rotate {
			easeltest.Check(t, os.Rename(path, path+".1"))
		}
		write(t, path, step.text)
		w := ask(page, "log_lines").Get("result")
		last := w.Get("lines|@reverse|0")
		if last.Get("spans.0.text").Str != step.last || last.Get("number").Int() != step.number ||
			(w.Get("edition").Int() == edition) != step.grows {
			t.Errorf("%s, after edition %d: %s", step.name, edition, w)
		}
		edition = w.Get("edition").Int()
	}
}

func TestPrivateFileIsRefusedAtEveryRead(t *testing.T) {
	agent, path := start(t)
	write(t, path, "fine\n")
	secret := filepath.Join(filepath.Dir(path), ".env")
	write(t, secret, "KEY=hunter2\n")
	page := easeltest.Open(t, agent.Draw(drawLog))
	ask(page, "log_lines")
	for _, link := range []func(string, string) error{os.Symlink, os.Link} {
		easeltest.Check(t, os.Remove(path))
		easeltest.Check(t, link(secret, path))
		for _, typ := range []string{"log_lines", "log_count", "log_find", "log_text"} {
			if reply := ask(page, typ); reply.Get("error.code").Str != "file_not_allowed" {
				t.Errorf("%s: %s", typ, reply)
			}
		}
		html := ask(page, "export").Get("result.html").Str
		if strings.Contains(html, "hunter2") || !strings.Contains(html, "build.log could not") {
			t.Error("the export has the private file, or no word of it")
		}
	}
}

func TestDrawDescribesOrRefusesTheFile(t *testing.T) {
	agent, path := start(t)
	for text, want := range map[string]string{
		"one\ntwo":      `"sources":[{"source":"build.log","bytes":7,"lines":2}]`,
		"\xff\xfea\x00": "is in UTF-16",
		"\x1f\x8b\x08":  "Unpack it first",
	} {
		write(t, path, text)
		if r, err := agent.Try(t.Context(), "render_ui", drawLog); err != nil || !strings.Contains(r.Text(), want) {
			t.Errorf("%q: got %v %v, want %s", text, r, err, want)
		}
	}
}

func TestContentIsNumberedAfreshAfterAFileThatIsGone(t *testing.T) {
	agent, path := start(t)
	write(t, path, strings.Repeat("a line\n", 20_000))
	page := easeltest.Open(t, agent.Draw(`{"surface_id":"s","component":{"type":"log","id":"l","source":"build.log"}}`))
	ask(page, "log_lines")
	easeltest.Check(t, os.Remove(path))
	ask(page, "log_lines")
	agent.Draw(`{"surface_id":"s","component":{"type":"log","id":"l","content":"one\ntwo"}}`)
	if reply := ask(page, "log_count"); reply.Get("result.lines").Int() != 2 {
		t.Errorf("two lines were counted as %s", reply)
	}
}
