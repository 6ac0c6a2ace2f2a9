package app_test

import (
	"os"
	"testing"
	"time"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/easeltest"
)

func startedBy(opts app.Options, pid int) app.Options {
	opts.Parent = &bridge.Owner{PID: pid}
	return opts
}

func TestOnlyTheSameAgentOrConversationResumes(t *testing.T) {
	opts := easeltest.Options(t)
	mine, another := startedBy(opts, os.Getpid()), startedBy(opts, os.Getppid())
	first := visit(t, mine, "")
	second := visit(t, another, "b")
	if second == first {
		t.Error("another agent took over the session")
	}
	if got := visit(t, mine, ""); got != first {
		t.Errorf("the same agent got %s, want %s", got, first)
	}
	if got := visit(t, another, "c"); got == first || got == second {
		t.Error("a new conversation took over a session")
	}
	if got := visit(t, startedBy(opts, 1<<30), "b"); got != second {
		t.Errorf("the conversation got %s, want %s", got, second)
	}
	if got := visit(t, opts, ""); got != second {
		t.Errorf("with no agent, got %s, want the latest, %s", got, second)
	}
}

func TestAProcessIdThatIsUsedAgainResumesNothing(t *testing.T) {
	opts := startedBy(easeltest.Options(t), os.Getpid())
	opts.Session = "old"
	old := visit(t, opts, "")
	st, err := opts.Project.Open("old")
	easeltest.Check(t, err)
	easeltest.Check(t, st.Close())
	before := time.Now().Add(-time.Hour)
	easeltest.Check(t, os.Chtimes(st.Dir()+"/session.json", before, before))
	if opts.Session = ""; visit(t, opts, "") == old {
		t.Error("it resumed a session from before it was started")
	}
}

func TestEachConversationOfOneProcessHasItsOwnSession(t *testing.T) {
	agent := easeltest.Connect(t, easeltest.Start(t, easeltest.Options(t)), easeltest.Client{})
	agent.Conversation = "a"
	first := agent.Draw(easeltest.Button)
	tab := easeltest.Open(t, first)
	tab.Click(tab.Snapshot.Get("surfaces.0"))

	agent.Conversation = "b"
	if read := agent.Call("read_ui", `{}`); read.Get("surfaces.#").Int() != 0 || read.Get("pending").Exists() || read.Get("held").Exists() {
		t.Errorf("the new conversation reads %s", read.Text())
	}
	second := tab.Await("type", "replaced").Get("replaced").Str
	if got := agent.Draw(`{"surface_id":"t","component":{"type":"text","content":"B"}}`); got != second || got == first {
		t.Errorf("the tab was sent to %s, and the agent's link is %s", second, got)
	}
	if old := easeltest.Open(t, first).Snapshot; !old.Get("ended").Bool() || old.Get("surfaces.#.id").Raw != `["s"]` {
		t.Errorf("the first link leads to %s", old)
	}

	agent.Conversation = "a"
	if read := agent.Call("read_ui", `{}`); read.Get("surfaces.#.surface_id").Raw != `["s"]` || read.Get("held").Int() != 1 {
		t.Errorf("the resumed conversation reads %s", read.Text())
	}
}
