package review_test

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
)

type object = map[string]any

// A reviewer is a user with a page, beside an agent that draws the surface "s".
type reviewer struct {
	*testing.T
	*easeltest.Agent
	app  *app.App
	opts app.Options
	link string
	page *easeltest.Page
	// shown has the version of each document that the page has read, by its key.
	shown map[string]string
}

func start(t *testing.T) *reviewer {
	t.Parallel()
	r := &reviewer{T: t, opts: easeltest.Options(t)}
	r.opts.Session = "reviewed"
	r.connect()
	return r
}

func (r *reviewer) connect() {
	r.app = easeltest.Start(r.T, r.opts)
	r.Agent = easeltest.Connect(r.T, r.app, easeltest.Client{})
	r.Conversation = "one"
	r.Call("read_ui", "{}")
}

func (r *reviewer) restart() {
	easeltest.Check(r.T, r.app.Close())
	r.connect()
	link, err := r.app.Current().Link()
	easeltest.Check(r.T, err)
	r.link, r.page = link, easeltest.Open(r.T, link)
}

func (r *reviewer) write(path, content string) {
	path = filepath.Join(r.opts.Extensions.Dir, path)
	easeltest.Check(r.T, os.MkdirAll(filepath.Dir(path), 0o755))
	easeltest.Check(r.T, os.WriteFile(path, []byte(content), 0o644))
}

func (r *reviewer) git(args ...string) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = r.opts.Extensions.Dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r *reviewer) commit() {
	r.git("init", "-q")
	r.git("add", "-A")
	r.git("commit", "-qm", "Start")
}

// draw asks for a review of a component, and has a new page read it.
func (r *reviewer) draw(component string) {
	r.Helper()
	if link := r.Draw(`{"surface_id":"s","review":true,"component":` + component + "}"); link != "" {
		r.link = link
	}
	r.page, r.shown = easeltest.Open(r.T, r.link), map[string]string{}
	if root := r.root(); root.Get("type").Str == "diff" {
		r.shown[r.key()] = r.ask("diff", object{"key": r.key()}).Get("version").Str
	} else if root.Get("type").Str == "text" && root.Get("source").Exists() {
		r.shown[r.key()] = r.ask("text_file", object{"key": r.key()}).Get("version").Str
	}
}

func (r *reviewer) root() gjson.Result { return r.page.Snapshot.Get("surfaces.0.root") }

func (r *reviewer) key() string { return r.root().Get("key").Str }

// try sends a request with the page's view of the surface, and returns the reply.
func (r *reviewer) try(request string, fields object) gjson.Result {
	r.Helper()
	message := object{"type": request, "id": rand.Text(), "surface": "s", "revision": r.page.Snapshot.Get("surfaces.0.revision").Int()}
	var shown []object
	for key, version := range r.shown {
		shown = append(shown, object{"key": key, "version": version})
	}
	message["shown"] = shown
	maps.Copy(message, fields)
	r.page.Send(message)
	return r.page.Await("id", message["id"].(string))
}

func (r *reviewer) ask(request string, fields object) gjson.Result {
	r.Helper()
	reply := r.try(request, fields)
	if reply.Get("error").Exists() {
		r.Fatalf("%s was refused: %s", request, reply.Get("error"))
	}
	return reply.Get("result")
}

// comment comments on a spot, which is in the root unless it has a key.
func (r *reviewer) comment(text string, spot object) {
	r.Helper()
	if spot["key"] == nil {
		spot["key"] = r.key()
	}
	spot["version"] = r.shown[spot["key"].(string)]
	r.ask("comment", object{"text": text, "spots": []object{spot}})
}

// send sends a batch, and returns its JSON as the agent gets it.
func (r *reviewer) send(verdict string) gjson.Result {
	r.Helper()
	r.ask("review_send", object{"verdict": verdict})
	return r.received()
}

func (r *reviewer) received() gjson.Result {
	r.Helper()
	line, _, _ := strings.Cut(r.Call("wait_for_user", "{}").Text(), "\n")
	batch, ok := strings.CutPrefix(line, "[canvas: review] ")
	if !ok {
		r.Fatalf("the agent got %q", line)
	}
	return gjson.Parse(batch)
}

func (r *reviewer) standings() gjson.Result { return r.ask("review_standings", nil) }

// thread returns one as a new page gets it.
func (r *reviewer) thread(id string) gjson.Result {
	return easeltest.Open(r.T, r.link).Await("thread.id", id).Get("thread")
}

func (r *reviewer) expect(got gjson.Result, path, want string) {
	r.Helper()
	if got.Get(path).String() != want {
		r.Errorf("%s is %s, want %s\nin %s", path, got.Get(path), want, got)
	}
}

func quoted(text string) string {
	out, _ := json.Marshal(text)
	return string(out)
}
