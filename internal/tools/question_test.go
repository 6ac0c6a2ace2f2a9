package tools_test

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

const yes = `[canvas: yes] "Yes"` + "\n" + `{"surface_id":"q","button_label":"Yes"}`

// question returns render_ui's arguments for a text, a progress bar and a button, after any other arguments.
func question(text, other string) string {
	return fmt.Sprintf(`{"surface_id":"q",%s"component":[{"type":"text","id":"text","content":%q},
		{"type":"progress","id":"bar","value":1},{"type":"button","label":"Yes","action":"yes"}]}`, other, text)
}

// A user has a page open on what an agent draws.
type user struct {
	*testing.T
	*easeltest.Agent
	link string
}

func start(t *testing.T, arguments string) user {
	agent := easeltest.Connect(t, easeltest.Start(t, easeltest.Options(t)), easeltest.Client{})
	return user{t, agent, agent.Draw(arguments)}
}

// look returns a function that clicks Yes on the surface as it is now.
func (u user) look() (click func()) {
	page := easeltest.Open(u, u.link)
	drawn := page.Snapshot.Get("surfaces.0")
	button := drawn.Get(`root.children.#(type=="button")`)
	return func() {
		u.equal(page.Request(map[string]any{
			"type": "act", "surface": "q", "revision": drawn.Get("revision").Int(), "key": button.Get("key").Str, "sig": button.Get("sig").Str,
		}), "")
	}
}

func (u user) messages() gjson.Result { return easeltest.Open(u, u.link).Snapshot.Get("entries") }

func (u user) check() []string { return u.Call("wait_for_user", `{"timeout_seconds":0}`).Blocks }

func (u user) equal(got, want any) {
	u.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		u.Errorf("(-want +got):\n%s", diff)
	}
}

func withRevision(n int) string {
	return strings.TrimSuffix(yes, "}") + fmt.Sprintf(`,"revision":%d}`, n)
}

const (
	inline = `"target":"inline",`
	reword = `{"surface_id":"q","updates":[{"id":"text","set":{"content":"Delete production?"}}]}`
	move   = `{"surface_id":"q","updates":[{"id":"bar","set":{"value":50}}]}`
)

func TestAnAnswerIsHeldWhenItsQuestionChanges(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(u user, click func()){
		"drawn again": func(u user, click func()) { click(); u.Draw(question("Delete production?", "")) },
		"updated":     func(u user, click func()) { click(); u.Call("update_ui", reword) },
		"retitled":    func(u user, click func()) { click(); u.Draw(question("Delete staging?", `"title":"Production",`)) },
		"moved to the canvas": func(u user, click func()) {
			click()
			u.Draw(question("Delete production?", `"target":"canvas",`))
		},
		"while the click is on its way": func(u user, click func()) { u.Call("update_ui", reword); click() },
		"closed and asked again": func(u user, click func()) {
			click()
			u.Call("close_ui", `{"surface_id":"q"}`)
			u.equal(u.Call("render_ui", question("Delete staging?", inline)).Get("[revision,held]").Raw, "[2,1]")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := start(t, question("Delete staging?", inline))
			change(u, u.look())
			blocks := u.check()
			u.equal([]any{strings.Contains(blocks[0], "are held on the page"), blocks[1:]}, []any{true, []string{`{"held":1}`}})
			u.equal(u.messages().Get("0.[state,reason]").Raw, `["held","question"]`)

			release := map[string]any{"type": "release", "seq": u.messages().Get("0.seq").Int(), "reason": "question"}
			u.equal(easeltest.Open(t, u.link).Request(release), "")
			u.Draw(question("Delete everything?", inline))
			u.equal(u.check(), []string{withRevision(1)})
		})
	}
}

func TestAnOldClickDoesNotEndANewWait(t *testing.T) {
	t.Parallel()
	for name, closes := range map[string]bool{"drawn over": false, "closed first": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := start(t, question("Delete staging?", ""))
			if u.look()(); closes {
				u.Call("close_ui", `{"surface_id":"q"}`)
			}
			page, answered := easeltest.Open(t, u.link), make(chan easeltest.Result, 1)
			go func() {
				r, _ := u.Try(t.Context(), "render_ui", question("Delete production?", `"wait":true,`))
				answered <- r
			}()
			page.Await("type", "surface")
			u.equal(u.messages().Get("0.state").Str, "held")
			u.look()()
			r := <-answered
			u.equal([]any{r.Get("held").Raw, r.Blocks[1]}, []any{"1", yes})
		})
	}
}

func TestOtherChangesHoldNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		first, tool, arguments, want string
	}{
		"a question's progress":     {inline, "update_ui", move, yes},
		"the same question again":   {inline, "render_ui", question("Delete staging?", ""), yes},
		"a panel's text":            {"", "update_ui", reword, withRevision(1)},
		"a panel's progress":        {"", "update_ui", move, withRevision(1)},
		"a panel that is closed":    {"", "close_ui", `{"surface_id":"q"}`, yes},
		"another surface's drawing": {inline, "render_ui", easeltest.Button, yes},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := start(t, question("Delete staging?", c.first))
			u.look()()
			u.Call(c.tool, c.arguments)
			u.equal(u.check(), []string{c.want})
		})
	}
}

func TestAnAnswerOutlivesTheUsersClosingOfItsQuestion(t *testing.T) {
	t.Parallel()
	u := start(t, question("Delete staging?", inline))
	u.look()()
	u.equal(easeltest.Open(t, u.link).Request(map[string]any{"type": "close", "surface": "q"}), "")
	u.equal(u.check(), []string{yes})
}

func TestRevisionsNeverRestart(t *testing.T) {
	t.Parallel()
	opts := easeltest.Options(t)
	for want := 1; want <= 3; want++ {
		a := easeltest.Start(t, opts)
		agent := easeltest.Connect(t, a, easeltest.Client{})
		if got := agent.Call("render_ui", easeltest.Button).Get("revision").Int(); got != int64(want) {
			t.Errorf("got revision %d, want %d", got, want)
		}
		agent.Call("close_ui", `{"surface_id":"s"}`)
		easeltest.Check(t, a.Close())
	}
}

func TestProblemsAreThoseOfTheCurrentRevision(t *testing.T) {
	t.Parallel()
	u := start(t, question("One", ""))
	page := easeltest.Open(t, u.link)
	report := func(revision int, text string) {
		u.equal(page.Request(map[string]any{"type": "problem", "surface": "q", "revision": revision, "text": text}), "")
	}
	report(1, "early")
	u.equal(u.Call("render_ui", question("Two", "")).Get("problems").Raw, "")
	report(1, "late")
	report(2, "current")
	u.equal(u.Call("read_ui", `{"surface_id":"q"}`).Get("problems").Raw, `["current"]`)
}

func TestAWaitingDrawSaysWhenTheAnswerIsToAnotherSurface(t *testing.T) {
	t.Parallel()
	u := start(t, question("Take a backup?", inline))
	u.look()()
	r := u.Call("render_ui", strings.Replace(question("Drop production?", `"wait":true,`), `"q"`, `"drop"`, 1))
	u.equal([]any{strings.Contains(r.Get("note").Str, "no answer yet"), r.Blocks[1]}, []any{true, yes})

	u.look()()
	r = u.Call("render_ui", question("Take a backup?", `"wait":true,`))
	u.equal([]any{r.Get("note").Exists(), r.Blocks[1]}, []any{false, yes})
}

func TestAQuestionChangesWithTheFilesThatItShows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		typ, source string
		held        bool
	}{{"table", "doomed.csv", true}, {"text", "doomed.csv", true}, {"html", "index.html", true}, {"log", "doomed.csv", false}} {
		dir := t.TempDir()
		write := func(text string) {
			for _, name := range []string{"doomed.csv", "label.js"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte(`<script src="label.js"></script>`), 0o600); err != nil {
			t.Fatal(err)
		}
		asking := fmt.Sprintf(`{"surface_id":"q","target":"inline","component":[{"type":%q,"source":%q},
			{"type":"button","label":"Yes","action":"yes"}]}`, c.typ, filepath.Join(dir, c.source))
		write("name\nstaging\n")
		u := start(t, asking)
		u.look()()
		u.equal(u.Call("render_ui", asking).Get("held").Exists(), false)
		write("name\nproduction\n")
		u.equal([]any{c.typ, u.Call("render_ui", asking).Get("held").Exists()}, []any{c.typ, c.held})
	}
}
