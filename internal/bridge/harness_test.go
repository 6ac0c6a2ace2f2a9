package bridge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/easeltest"
)

// question is [easeltest.Button], inline.
const question = `{"surface_id":"s","target":"inline","component":{"type":"button","label":"Go","action":"go"}}`

// A terminal is an agent's process: its MCP client, and its side of the bridge.
type terminal struct {
	*testing.T
	app    *app.App
	tools  *easeltest.Agent
	client bridge.Client
}

// start starts the Easel of an agent. Its pid is only a name, and 1 by default.
func start(t *testing.T, id string, opts app.Options, cfg bridge.Config) terminal {
	var err error
	cfg.Agent, err = agents.Lookup(id)
	easeltest.Check(t, err)
	cfg.Owner.PID = max(cfg.Owner.PID, 1)
	opts.Bridge = &cfg
	a := easeltest.Start(t, opts)
	client := bridge.Client{Agent: cfg.Agent, Owner: cfg.Owner, Home: opts.Extensions.Home, Dir: opts.Extensions.Dir}
	return terminal{t, a, easeltest.Connect(t, a, easeltest.Client{}), client}
}

// send reports an event as a plugin does.
func (a terminal) send(e bridge.Event) bridge.Answer {
	e.Conversation = "c"
	return a.client.Send(a.Context(), e)
}

// hook runs a command hook, with more members for its input, and returns what it prints.
func (a terminal) hook(conversation, name string, members ...string) gjson.Result {
	var out strings.Builder
	members = append(members, `"session_id":"`+conversation+`"`, `"hook_event_name":"`+name+`"`)
	if err := a.client.Relay(a.Context(), strings.NewReader("{"+strings.Join(members, ",")+"}"), &out); err != nil {
		a.Error(err)
	}
	return gjson.Parse(out.String())
}

// next asks for a message, as a plugin does all the time.
func (a terminal) next() <-chan bridge.Answer {
	return later(func() bridge.Answer { return a.send(bridge.Event{Type: bridge.Next}) })
}

// ask draws a question, and opens its page.
func (a terminal) ask() (page *easeltest.Page, click func()) {
	link := a.tools.Draw(question)
	// The tab that clicks is another, since awaiting its reply skips events.
	hand := easeltest.Open(a, link)
	return easeltest.Open(a, link), func() { hand.Click(hand.Snapshot.Get("surfaces.0")) }
}

func (a terminal) has(text string, parts ...string) {
	a.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			a.Fatalf("%q is missing from %q", part, text)
		}
	}
}

func (a terminal) hasNoMessage() {
	a.Helper()
	a.has(a.tools.Call("wait_for_user", `{"timeout_seconds":0}`).Text(), "No message came")
}

func later[T any](f func() T) <-chan T {
	result := make(chan T, 1)
	go func() { result <- f() }()
	return result
}

func write(t *testing.T, path, content string) {
	easeltest.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	easeltest.Check(t, os.WriteFile(path, []byte(content), 0o700))
}
