package main

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

// A checkout is a git project with one commit, beside an empty home.
type checkout struct {
	t         *testing.T
	root, dir string
	env       []string
}

func newCheckout(t *testing.T) *checkout {
	root := t.TempDir()
	c := &checkout{t, root, filepath.Join(root, "project"), append(os.Environ(), easeltest.Environment(root)...)}
	c.env = append(c.env, "HOME="+filepath.Join(root, "user"), "USERPROFILE="+filepath.Join(root, "user"))
	c.write("retry.go", "package retry\n\nfunc Try() {}\n")
	c.git("init", "-q")
	c.git("add", ".")
	c.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Begin")
	return c
}

func (c *checkout) write(name, content string) (path string) {
	path = filepath.Join(c.dir, name)
	easeltest.Check(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
	easeltest.Check(c.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (c *checkout) git(args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = c.dir, c.env
	out, err := cmd.Output()
	easeltest.Check(c.t, err)
	return string(out)
}

// A run is an easel command that has not ended.
type run struct {
	*exec.Cmd
	stdout bytes.Buffer
	stderr *bufio.Reader
}

func (c *checkout) start(stdin string, args ...string) *run {
	return c.startProgram(stdin, "easel", args...)
}

func (c *checkout) startProgram(stdin, program string, args ...string) *run {
	r := &run{Cmd: exec.CommandContext(c.t.Context(), program, args...)}
	r.Dir, r.Env, r.Stdout = c.dir, c.env, &r.stdout
	if stdin != "" {
		r.Stdin = strings.NewReader(stdin)
	}
	stderr, err := r.StderrPipe()
	easeltest.Check(c.t, err)
	easeltest.Check(c.t, r.Start())
	r.stderr = bufio.NewReader(stderr)
	return r
}

// end returns the exit code, and what is left of standard error.
func (r *run) end() (int, string) {
	rest, _ := io.ReadAll(r.stderr)
	_ = r.Wait() // the code says it
	return r.ProcessState.ExitCode(), string(rest)
}

// review starts `easel review`, and opens its page.
func (c *checkout) review(stdin string, args ...string) (r *run, link string, tab *reviewTab) {
	c.t.Helper()
	r = c.start(stdin, append([]string{"review"}, args...)...)
	link, tab = c.openReview(r)
	return r, link, tab
}

// openReview opens the page of an `easel review` once that waits.
func (c *checkout) openReview(r *run) (link string, tab *reviewTab) {
	c.t.Helper()
	for line := ""; !strings.HasPrefix(line, "Waiting for your review"); {
		var err error
		if line, err = r.stderr.ReadString('\n'); err != nil || strings.HasPrefix(line, "easel:") {
			c.t.Fatalf("%q: %s %v", r.Args, line, err)
		} else if rest, ok := strings.CutPrefix(line, "Easel is at "); ok {
			link = strings.TrimSpace(rest)
		}
	}
	page := easeltest.Open(c.t, link)
	return link, &reviewTab{page, c.t, page.Snapshot.Get("surfaces.0")}
}

// A reviewTab is a page that shows one revision of a surface.
type reviewTab struct {
	*easeltest.Page
	t       *testing.T
	surface gjson.Result
}

func (p *reviewTab) try(typ string, request map[string]any) (code string) {
	request["type"], request["surface"], request["revision"] = typ, p.surface.Get("id").Str, p.surface.Get("revision").Int()
	return p.Request(request)
}

func (p *reviewTab) comment(text string, spot map[string]any) {
	p.t.Helper()
	spot["key"] = p.surface.Get("root.key").Str
	if code := p.try("comment", map[string]any{"text": text, "spots": []any{spot}}); code != "" {
		p.t.Fatalf("the comment was refused with %s", code)
	}
}

// send gives a verdict, and confirms the drawing that follows as a browser would.
func (p *reviewTab) send(verdict, note string) {
	p.Send(map[string]any{
		"id": verdict + note + p.surface.Get("id").Str + p.surface.Get("revision").Raw, "type": "review_send", "verdict": verdict, "note": note,
		"surface": p.surface.Get("id").Str, "revision": p.surface.Get("revision").Int(),
	})
	ended := p.Await("type", "surface").Get("surface")
	p.Send(map[string]any{"type": "painted", "surface": ended.Get("id").Str, "revision": ended.Get("revision").Int()})
}

func TestReviewGoesOnAcrossRuns(t *testing.T) {
	c := newCheckout(t)
	c.write("retry.go", "package retry\n\nfunc Try() { for {} }\n")
	r, link, tab := c.review("")
	tab.comment("Bound this.", map[string]any{"path": "retry.go", "side": "new", "line": 3})

	if code, said := c.start("", "review").end(); code != 1 || !strings.Contains(said, "showing this already") {
		t.Errorf("a second run ended with %d: %s", code, said)
	}
	if runtime.GOOS == "windows" {
		easeltest.Check(t, r.Process.Kill())
	} else {
		easeltest.Check(t, r.Process.Signal(os.Interrupt))
	}
	if code, said := r.end(); code != 1 || r.stdout.Len() > 0 {
		t.Errorf("an interrupted run ended with %d, %q and %q", code, &r.stdout, said)
	}

	c.write("retry.go", "// Package retry tries.\npackage retry\n\nfunc Try() { for {} }\n")
	r, again, tab := c.review("")
	tab.send("changes", "Nearly.")
	want := `[canvas: review] {"verdict":"changes","note":"Nearly.","comments":[{"id":"c1","path":"retry.go","side":"new","line":4,` +
		`"quote":"func Try() { for {} }","text":"Bound this."}]}` + "\n" + `{"surface_id":"review","revision":2}` + "\n"
	if code, _ := r.end(); code != 3 || r.stdout.String() != want || again != link {
		t.Errorf("it ended with %d on %s, after %s, and printed %s", code, again, link, &r.stdout)
	}

	r, _, tab = c.review("")
	if rounds := tab.Await("type", "review").Get("review.rounds.#.verdict").Raw; rounds != `["changes"]` {
		t.Errorf("the rounds are %s", rounds)
	}
	tab.send("approve", "With thanks.")
	if code, _ := r.end(); code != 0 || !strings.Contains(r.stdout.String(), `"verdict":"approve","note":"With thanks."`) {
		t.Errorf("an approval ended with %d and printed %s", code, &r.stdout)
	}

	agents := start(t, c.dir, c.env).Draw(easeltest.Button)
	if easeltest.Open(t, agents).Snapshot.Get(`surfaces.#(id=="review")`).Exists() {
		t.Error("an agent took up the review's session")
	}
	r, _, tab = c.review("", "--new")
	if tab.send("comment", "Why?"); tab.surface.Get("revision").Int() != 1 {
		t.Errorf("a new review starts with %s", tab.surface.Raw)
	}
	if code, _ := r.end(); code != 3 {
		t.Errorf("a comment ended with %d", code)
	}
}

func TestReviewGatesACommitFromItsHook(t *testing.T) {
	c := newCheckout(t)
	easeltest.Check(t, os.Chmod(c.write(".git/hooks/pre-commit", "#!/bin/sh\nexec easel review staged\n"), 0o700))
	c.write("retry.go", "package retry\n\nfunc Try() { for {} }\n")
	for _, test := range []struct{ what, verdict, commits string }{{"--all", "changes", "1\n"}, {"retry.go", "approve", "2\n"}} {
		r := c.startProgram("", "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Loop", test.what)
		_, tab := c.openReview(r)
		tab.comment("Bound this.", map[string]any{"path": "retry.go", "side": "new", "line": 3})
		tab.send(test.verdict, "")
		_, said := r.end()
		if commits := c.git("rev-list", "--count", "HEAD"); commits != test.commits || !strings.Contains(said, "for {}") {
			t.Errorf("%s left %q commits, and said %s", test.verdict, commits, said)
		}
	}
}

func TestReviewShowsEachKindOfSubject(t *testing.T) {
	c := newCheckout(t)
	c.write("retry.go", "package retry\n")
	c.write("pages/home.html", "<h1>Home</h1>")
	c.write("logo.svg", `<svg xmlns="http://www.w3.org/2000/svg"/>`)
	patch := c.git("diff")
	c.write("fix.patch", patch)
	hidden := c.write("../user/.agent/plans/plan.md", "# Plan\n\n[Keys](keys.txt)\n")
	c.write("../user/.agent/plans/keys.txt", "secret")
	for _, test := range []struct{ stdin, arg, typ string }{
		{"", "HEAD", "diff"}, {"", "pages", "diff"}, {"", "fix.patch", "diff"}, {patch, "-", "diff"},
		{"", "retry.go", "text"}, {"", hidden, "text"}, {"", "pages/home.html", "html"}, {"", "logo.svg", "image"},
	} {
		r, _, tab := c.review(test.stdin, test.arg)
		if got := tab.surface.Get("root.type").Str; got != test.typ {
			t.Errorf("%s is shown as %s", test.arg, got)
		}
		if test.arg == hidden {
			beside := map[string]any{"key": tab.surface.Get("root.key").Str, "trail": []string{"keys.txt"}}
			if code := tab.try("text_file", beside); code != "file_not_allowed" {
				t.Errorf("the file beside a hidden one gave %q", code)
			}
		}
		tab.send("approve", "")
		if code, said := r.end(); code != 0 {
			t.Errorf("%s ended with %d: %s", test.arg, code, said)
		}
	}
}

func TestReviewSaysWhyItCannotShowSomething(t *testing.T) {
	c := newCheckout(t)
	refused := func(stdin, want string, args ...string) {
		t.Helper()
		r := c.start(stdin, append([]string{"review"}, args...)...)
		if code, said := r.end(); code != 1 || !strings.Contains(said, want) || r.stdout.Len() > 0 {
			t.Errorf("%q ended with %d: %s", args, code, said)
		}
	}
	refused("", "nothing to review")
	refused("", "is no file", "plan.md")
	refused("", "standard input is empty", "-")
	refused("fatal: bad revision\n", "not a unified diff")
	refused("", "is private", c.write(".env", "KEY=secret"))
	refused("", "binary file", c.write("program", "\x00\x01"))
	easeltest.Check(t, os.RemoveAll(filepath.Join(c.dir, ".git")))
	refused("", "not in a git repository. Name a file")
	listing := c.start("", "sessions")
	if listing.end(); strings.Contains(listing.stdout.String(), "review-") {
		t.Errorf("refused reviews left sessions:\n%s", &listing.stdout)
	}
}
