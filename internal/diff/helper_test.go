package diff_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/web"
)

// TestMain keeps the user's own settings from git.
func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

// A folder is where a test's files lie.
type folder struct {
	*testing.T
	dir string
}

func newRepository(t *testing.T) folder {
	f := folder{t, t.TempDir()}
	f.git("init", "-q", "-b", "main")
	return f
}

func (f folder) in(name string) folder { return folder{f.T, filepath.Join(f.dir, name)} }

func (f folder) tryGit(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir = f.dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (f folder) git(args ...string) string {
	f.Helper()
	out, err := f.tryGit(args...)
	if err != nil {
		f.Fatalf("git %q: %v: %s", args, err, out)
	}
	return out
}

// write takes names and contents in turn.
func (f folder) write(files ...string) {
	f.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(f.dir, files[i])
		easeltest.Check(f, os.MkdirAll(filepath.Dir(path), 0o755))
		easeltest.Check(f, os.WriteFile(path, []byte(files[i+1]), 0o644))
	}
}

func (f folder) commit(files ...string) string {
	f.Helper()
	f.write(files...)
	f.git("add", "-A")
	f.git("commit", "-q", "-m", "Change things")
	return f.git("rev-parse", "HEAD")
}

// An easel has an agent and the owner's page.
type easel struct {
	*testing.T
	app   *app.App
	agent *easeltest.Agent
	page  page
	// link is the one that the agent is given.
	link string
}

func (f folder) start() *easel {
	opts := easeltest.Options(f)
	opts.Extensions.Dir = f.dir
	a := easeltest.Start(f, opts)
	return &easel{T: f.T, app: a, agent: easeltest.Connect(f, a, easeltest.Client{})}
}

func (e *easel) try(fields string) easeltest.Result {
	e.Helper()
	r, err := e.agent.Try(e.Context(), "render_ui", `{"surface_id":"s","component":{"type":"diff","id":"d",`+fields+`}}`)
	easeltest.Check(e, err)
	return r
}

// draw shows a diff and returns the result.
func (e *easel) draw(fields string) easeltest.Result {
	e.Helper()
	r := e.try(fields)
	if r.IsError {
		e.Fatalf("%s: %s", fields, r.Text())
	}
	if e.link == "" {
		e.link = r.Get("page").Str
		e.page = e.open(web.Link(web.Loopback(e.app.Current().Info().Port), "", e.app.Current().Info().Tokens.Owner))
	}
	return r
}

// shows checks the files of a diff, each as its status, its paths and its counts.
func (e *easel) shows(fields string, want ...string) gjson.Result {
	e.Helper()
	e.draw(fields)
	summary := e.page.ask("diff")
	var got []string
	for _, f := range summary.Get("files").Array() {
		text := fmt.Sprintf("%s %s +%s -%s", f.Get("status"), strings.TrimPrefix(f.Get("oldPath").Str+">"+f.Get("path").Str, ">"),
			f.Get("added"), f.Get("removed"))
		text += map[bool]string{true: " binary"}[f.Get("binary").Bool()] + map[bool]string{true: " private"}[f.Get("private").Bool()]
		got = append(got, strings.TrimSpace(text+" "+f.Get("folded").Str))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		e.Errorf("%s shows\n%s\nwant\n%s", fields, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return summary
}

func (e *easel) refuses(fields, code, words string) {
	e.Helper()
	if r := e.try(fields); !r.IsError || !strings.Contains(r.Text(), code) || !strings.Contains(r.Text(), words) {
		e.Errorf("%s gave %s, want %s with %q", fields, r.Text(), code, words)
	}
}

type page struct {
	*easeltest.Page
	t   *testing.T
	key string
}

func (e *easel) open(link string) page {
	p := easeltest.Open(e, link)
	return page{p, e.T, p.Snapshot.Get("surfaces.0.root.key").Str}
}

// reply sends a request about the diff, with names and values in turn.
func (p page) reply(request string, fields ...any) gjson.Result {
	p.t.Helper()
	message := map[string]any{"type": request, "id": rand.Text(), "surface": "s", "key": p.key}
	for i := 0; i < len(fields); i += 2 {
		message[fields[i].(string)] = fields[i+1]
	}
	p.Send(message)
	return p.Await("id", message["id"].(string))
}

func (p page) ask(request string, fields ...any) gjson.Result {
	p.t.Helper()
	reply := p.reply(request, fields...)
	if reply.Get("error").Exists() {
		p.t.Fatalf("%s: %s", request, reply.Get("error"))
	}
	return reply.Get("result")
}

func span(file, start, count int) []any {
	return []any{map[string]int{"file": file, "start": start, "count": count}}
}

func numbered(from, to int) (text string) {
	for i := from; i <= to; i++ {
		text += fmt.Sprintln("line", i)
	}
	return text
}

func equal(t *testing.T, got gjson.Result, want string) {
	t.Helper()
	if got.String() != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
