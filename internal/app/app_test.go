package app_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
)

// visit runs an Easel in which an agent draws once, and returns the page's link.
func visit(t *testing.T, opts app.Options, conversation string) string {
	t.Helper()
	a := easeltest.Start(t, opts)
	agent := easeltest.Connect(t, a, easeltest.Client{})
	agent.Conversation = conversation
	link := agent.Draw(easeltest.Button)
	easeltest.Check(t, a.Close())
	return link
}

func TestSessionIsResumedByConversation(t *testing.T) {
	opts := easeltest.Options(t)
	named := opts
	named.Session = "earlier"
	earlier := visit(t, named, "a")
	named.Session = "later"
	later := visit(t, named, "b")
	if got := visit(t, opts, ""); got != later {
		t.Errorf("with no conversation, got %s, want the latest, %s", got, later)
	}
	if got := visit(t, opts, "a"); got != earlier {
		t.Errorf("got %s, want the conversation's, %s", got, earlier)
	}
}

func TestChosenPortSurvivesAChangeOfSession(t *testing.T) {
	opts := easeltest.Options(t)
	opts.Session = "earlier"
	earlier := visit(t, opts, "a")
	list, err := opts.Project.List()
	easeltest.Check(t, err)
	opts.Session, opts.Port, opts.AnyPort = "later", list[0].Port, true
	visit(t, opts, "b")
	opts.Session = ""
	_, token, _ := strings.Cut(earlier, "#")
	if got, want := visit(t, opts, "a"), fmt.Sprintf("http://127.0.0.1:%d/#%s", opts.Port, token); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTakenPort(t *testing.T) {
	taken, err := net.Listen("tcp4", "127.0.0.1:0")
	easeltest.Check(t, err)
	defer taken.Close()
	opts := easeltest.Options(t)
	opts.Port = taken.Addr().(*net.TCPAddr).Port
	if link, err := easeltest.Start(t, opts).Current().Link(); err == nil {
		t.Errorf("served at %s, though another port was asked for", link)
	}
	opts.AnyPort = true
	link, err := easeltest.Start(t, opts).Current().Link()
	easeltest.Check(t, err)
	if notice := easeltest.Open(t, link).Snapshot.Get("entries.0.text").Str; !strings.Contains(notice, "new address") {
		t.Errorf("the page says %q", notice)
	}
}

func TestTakenPortDoesNotSetTheLatestSessionAside(t *testing.T) {
	taken, err := net.Listen("tcp4", "127.0.0.1:0")
	easeltest.Check(t, err)
	defer taken.Close()
	opts := easeltest.Options(t)
	visit(t, opts, "")
	opts.Port = taken.Addr().(*net.TCPAddr).Port
	if _, err := app.Start(opts); err == nil || !strings.Contains(err.Error(), "another --port") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedSessionIsRefusedByNameAndOtherwiseSetAside(t *testing.T) {
	opts := easeltest.Options(t)
	opts.Session = "broken"
	visit(t, opts, "")
	st, err := opts.Project.Open("broken")
	easeltest.Check(t, err)
	easeltest.Check(t, st.Close())
	easeltest.Check(t, os.WriteFile(filepath.Join(st.Dir(), "session.db"), []byte("this is not a database"), 0o600))
	if _, err := app.Start(opts); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	opts.Session = ""
	link, err := easeltest.Start(t, opts).Current().Link()
	easeltest.Check(t, err)
	if notice := easeltest.Open(t, link).Snapshot.Get("entries.0.text").Str; !strings.Contains(notice, "session.db is damaged") {
		t.Errorf("the page says %q", notice)
	}
}
